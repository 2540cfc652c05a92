//! The Vulkan instance, and what its validation layer reports.

use std::ffi::{CStr, c_char, c_void};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ash::ext::debug_utils;
use ash::vk;

use crate::error::{Doing, Error, Result};
use crate::gpu::device_list;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
/// One fault is usually reported for every draw, and the first reports say it all.
const KEPT_REPORTS: usize = 8;

/// Validation errors that have not failed a call yet.
#[derive(Default)]
pub(super) struct Reports(Mutex<Vec<String>>);

impl Reports {
    pub fn check(&self) -> Result<()> {
        let reports = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        if reports.is_empty() { Ok(()) } else { Err(Error::Validation(reports.join("\n"))) }
    }
}

pub(super) struct VulkanInstance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub has_debug_utils: bool,
    pub reports: Arc<Reports>,
    messenger: vk::DebugUtilsMessengerEXT,
}

impl VulkanInstance {
    pub fn new(required: &[*const c_char], validate: bool) -> Result<Self> {
        let entry = load()?;
        #[cfg(test)]
        let entry = tests::disguised(entry);
        // SAFETY: these queries take no handles.
        let (offered, layers) = unsafe {
            (entry.enumerate_instance_extension_properties(None), entry.enumerate_instance_layer_properties())
        };
        let offered = offered.doing("listing instance extensions")?;
        let has = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
        if validate
            && !layers.doing("listing layers")?.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER))
        {
            return Err(Error::NoValidationLayer);
        }
        let (has_debug_utils, portable) =
            (validate || has(debug_utils::NAME), has(ash::khr::portability_enumeration::NAME));
        let optional = [
            (has_debug_utils, debug_utils::NAME),
            // MoltenVK is listed only for those who ask.
            (portable, ash::khr::portability_enumeration::NAME),
            (validate, ash::ext::validation_features::NAME),
        ];
        let extensions: Vec<_> = optional
            .iter()
            .filter(|(on, _)| *on)
            .map(|(_, name)| name.as_ptr())
            .chain(required.iter().copied())
            .collect();

        let reports = Arc::new(Reports::default());
        let messenger = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(report))
            .user_data(Arc::as_ptr(&reports).cast_mut().cast());
        let application = vk::ApplicationInfo::default().engine_name(c"Embrasure").api_version(vk::API_VERSION_1_3);
        let (layers, checks) =
            ([VALIDATION_LAYER.as_ptr()], [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        let mut info =
            vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
        if portable {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        if validate {
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        // SAFETY: all that `info` points to is alive.
        let created = device_list::changing(|| unsafe { entry.create_instance(&info, None) });
        let raw = created.map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDriver("the loader found none".into()),
            vk::Result::ERROR_EXTENSION_NOT_PRESENT => Error::NoDriver("none can present to this window system".into()),
            _ => Error::Vulkan { what: "creating the Vulkan instance".into(), result },
        })?;
        let mut instance = Self { entry, raw, has_debug_utils, reports, messenger: vk::DebugUtilsMessengerEXT::null() };
        if validate {
            // SAFETY: the extension is enabled, and the reports outlive the messenger.
            instance.messenger =
                unsafe { instance.debug().create_debug_utils_messenger(&messenger, None) }.doing("validation")?;
        }
        Ok(instance)
    }

    /// Whether any driver has an instance extension.
    #[cfg(feature = "window")]
    pub fn offers(name: &CStr) -> Result<bool> {
        // SAFETY: this query takes no handles.
        let offered = unsafe { load()?.enumerate_instance_extension_properties(None) };
        Ok(offered.doing("listing instance extensions")?.iter().any(|it| it.extension_name_as_c_str() == Ok(name)))
    }

    fn debug(&self) -> debug_utils::Instance {
        debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

fn load() -> Result<ash::Entry> {
    // SAFETY: loading the system's Vulkan loader runs its initialisers, as any Vulkan program must.
    let (by_name, by_path) = (unsafe { ash::Entry::load() }, |path| unsafe { ash::Entry::load_from(path) }.ok());
    by_name.or_else(|error| {
        let elsewhere =
            cfg!(target_os = "macos").then(|| macos_loaders(std::env::var_os("VULKAN_SDK").map(Into::into)));
        let found = elsewhere.into_iter().flatten().find_map(by_path);
        found.ok_or_else(|| Error::NoDriver(format!("the loader is missing ({error})")))
    })
}

/// macOS searches neither the SDK's folder nor Homebrew's for a bare name. MoltenVK serves where there is no loader.
fn macos_loaders(sdk: Option<PathBuf>) -> Vec<PathBuf> {
    let folders = ["@executable_path/../Frameworks", "/opt/homebrew/lib", "/usr/local/lib"].map(PathBuf::from);
    let folders: Vec<_> = sdk.map(|sdk| sdk.join("lib")).into_iter().chain(folders).collect();
    ["libvulkan.1.dylib", "libMoltenVK.dylib"]
        .iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)))
        .collect()
}

impl Drop for VulkanInstance {
    fn drop(&mut self) {
        // SAFETY: whatever was made on the instance holds it, and so is gone.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug().destroy_debug_utils_messenger(self.messenger, None);
            }
            device_list::changing(|| self.raw.destroy_instance(None));
        }
    }
}

unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    reports: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and back the pointer that `VulkanInstance::new` gave it.
    let (message, reports) = unsafe { ((*data).message_as_c_str().unwrap_or_default(), &*reports.cast::<Reports>()) };
    let mut reports = reports.0.lock().unwrap_or_else(PoisonError::into_inner);
    if reports.len() < KEPT_REPORTS {
        reports.push(message.to_string_lossy().into());
    }
    vk::FALSE
}

#[cfg(test)]
mod tests;
