// The header as C++, with threads that share a world while it is edited and then destroyed.

#include <embrasure.h>

#include <atomic>
#include <cstdio>
#include <string>
#include <thread>
#include <vector>

int main() {
    EmbWorld world{};
    EmbPortal mirror{};
    EmbPortalDesc desc{};
    desc.struct_size = sizeof desc;
    desc.size = {2, 2};
    bool made = emb_create_world(&world) == EMB_RESULT_OK && emb_add_portal(world, &desc, &mirror) == EMB_RESULT_OK &&
                emb_link_portal(mirror, EMB_LINK_MIRROR, {}) == EMB_RESULT_OK;

    std::atomic<int> traced{0}, faults{made ? 0 : 1};
    std::vector<std::thread> threads;
    for (int thread = 0; thread < 3; thread++) {
        threads.emplace_back([&] {
            size_t count = 0;
            while (emb_trace(world, 0, {0, 0, 1}, {0, 0, -1}, 9, 4, nullptr, 0, &count) == EMB_RESULT_OK) {
                faults += count != 2;
                traced++;
            }
            faults += std::string(emb_last_error()).find("the EmbWorld is stale") == std::string::npos;
        });
    }
    for (int edit = 0; (edit < 100 || traced < 100) && faults == 0; edit++) {
        desc.pose.position.z = -static_cast<float>(edit % 3);
        faults += emb_update_portal(mirror, &desc) != EMB_RESULT_OK;
    }
    faults += emb_destroy_world(world) != EMB_RESULT_OK;
    for (std::thread &thread : threads) thread.join();
    std::printf("test threads_share_a_world: %d faults\n", faults.load());
    return faults != 0;
}
