// A device that runs Ordo's GPU kernels on the CPU, each thread of a team as a cooperative fiber.
//
// Teams run one at a time. A thread runs until it must wait. Teams, warps and lanes run in a
// shuffled order, each warp as far as the team's barriers let it, so a missing barrier gives a
// wrong result. Scratch starts as garbage and ends at a guard page. Threads that wait for each
// other for ever throw std::logic_error.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <ordo/detail/backend/host_device.hpp>
#include <ordo/detail/backend/launch_bounds.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace ordo::test {

// What a running fiber can ask of its scheduler.
namespace fiber {

struct Place {
  std::int64_t team;
  int rank;
  int size;
  char* scratch;
};

void run(const detail::Launch& launch, int lanes, std::uint32_t seed,
         const std::function<void(const Place&)>& body);

// Waits for the team, and returns the OR of its flags.
bool meet_team(bool flag);

// Waits for the warp, and returns the word of each lane; valid until this lane's next meeting.
const std::uint32_t* meet_warp(std::uint32_t word);

}  // namespace fiber

template <int Lanes>
class FiberTeam {
 public:
  static constexpr int lanes = Lanes;
  static constexpr bool fences_for_team = false;
  static constexpr bool warps_may_leave = Lanes == 32;
  static constexpr bool compiles_at_launch = false;

  explicit FiberTeam(const fiber::Place& place) : place_(place) {}

  std::int64_t index() const { return place_.team; }
  int rank() const { return place_.rank; }
  int size() const { return place_.size; }
  int lane() const { return place_.rank % lanes; }
  int warp() const { return place_.rank / lanes; }
  char* scratch() const { return place_.scratch; }

  static void barrier() { fiber::meet_team(false); }
  static bool any(bool flag) { return fiber::meet_team(flag); }
  static void fence() {}  // see delayed_writes.hpp

  std::uint32_t shuffle_xor(std::uint32_t word, int mask) const {
    return fiber::meet_warp(word)[lane() ^ mask];
  }

  std::uint32_t shuffle_up(std::uint32_t word, int distance) const {
    return fiber::meet_warp(word)[lane() >= distance ? lane() - distance : lane()];
  }

  std::uint32_t shuffle_next(std::uint32_t word) const {
    return fiber::meet_warp(word)[lane() + 1 < Lanes ? lane() + 1 : lane()];
  }

  static std::uint64_t ballot(bool flag) {
    const std::uint32_t* const flags = fiber::meet_warp(flag ? 1 : 0);
    std::uint64_t mask = 0;
    for (int i = 0; i < lanes; ++i) mask |= std::uint64_t{flags[i]} << i;
    return mask;
  }

  static std::uint32_t warp_min(std::uint32_t word) {
    const std::uint32_t* const words = fiber::meet_warp(word);
    return *std::min_element(words, words + lanes);
  }

  static std::uint32_t warp_sum(std::uint32_t word) {
    const std::uint32_t* const words = fiber::meet_warp(word);
    return std::accumulate(words, words + lanes, std::uint32_t{0});
  }

  static std::uint32_t add_scratch(std::uint32_t* counter, std::uint32_t amount) {
    return std::exchange(*counter, *counter + amount);
  }

  static std::uint32_t add_global(std::uint32_t* counter, std::uint32_t amount) {
    return add_scratch(counter, amount);
  }

  static void publish(std::uint64_t* word, std::uint64_t value) { *word = value; }
  static std::uint64_t peek(const std::uint64_t* word) { return *word; }

 private:
  fiber::Place place_;
};

struct RecordedLaunch {
  std::string label;
  detail::Launch launch;
};

// 32 lanes have the scratch of an NVIDIA GPU, and 64 lanes that of an AMD one.
template <int Lanes>
class FiberDevice {
 public:
  using execution_space = Kokkos::DefaultHostExecutionSpace;
  using Loan = detail::HostWorkspaceLoan;

  // Appends each launch to `record`, if there is one.
  explicit FiberDevice(std::uint32_t seed = 1, std::vector<RecordedLaunch>* record = nullptr)
      : seed_(seed), record_(record) {}

  static detail::DeviceLimits limits() {
    detail::DeviceLimits limits{Lanes, Lanes == 32 ? 48872U : 64984U, 1024};
    limits.team_threads =
        detail::largest_team(Lanes == 32 ? detail::GpuRuntime::cuda : detail::GpuRuntime::hip);
    return limits;
  }

  template <class Kernel>
  void launch(const char* label, const detail::Launch& launch, const Kernel& kernel) const {
    if (launch.teams < 1 || launch.team_size < 1 || launch.team_size % Lanes != 0 ||
        launch.team_size > std::min(Kernel::most_threads, limits().team_threads) ||
        launch.scratch_bytes > limits().scratch_bytes) {
      throw std::logic_error(std::string(label) + " asks for " + std::to_string(launch.teams) +
                             " teams of " + std::to_string(launch.team_size) + " with " +
                             std::to_string(launch.scratch_bytes) +
                             " bytes of scratch, which a GPU would refuse");
    }
    if (record_ != nullptr) record_->push_back({label, launch});
    fiber::run(launch, Lanes, seed(),
               [&](const fiber::Place& place) { kernel(FiberTeam<Lanes>(place)); });
  }

  static execution_space space() { return {}; }
  static void fence() {}
  static bool is_capturing() { return false; }
  static bool prepare() { return true; }
  std::uint32_t seed() const { return seed_ += 0x9e3779b9U; }

 private:
  mutable std::uint32_t seed_;
  std::vector<RecordedLaunch>* record_;
};

}  // namespace ordo::test
