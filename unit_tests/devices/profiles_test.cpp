// Every call, over a sweep of shapes, types and policies, makes only launches that each version of
// Kokkos accepts on each GPU. No kernel runs, so the Views are at made-up addresses.
#include <gtest/gtest.h>

#include <map>
#include <ordo/detail/mpi/merge.hpp>
#include <ordo/ordo.hpp>
#include <set>

#include "devices/kokkos_checks.hpp"

namespace ordo::test {
namespace {

struct Verdicts {
  std::set<std::string> labels;
  std::map<std::string, int> refusals;
};

// Judges each launch in place of making it.
struct ProfileDevice {
  using execution_space = Kokkos::DefaultHostExecutionSpace;

  struct Loan {
    Loan(const ProfileDevice& /*device*/, size_t /*bytes*/) {}
    static char* data() { return reinterpret_cast<char*>(uintptr_t{1} << 52); }
  };

  Profile profile;
  KokkosVersion version;
  Verdicts* verdicts;
  bool demands_residency = false;  // the mistake that launch_bounds avoids

  detail::DeviceLimits limits() const {
    return {profile.lanes,
            KokkosChecks(profile, version).usable_scratch(),
            int64_t{profile.multiprocessors} * profile.threads,
            detail::architectures[0].tuning,
            size_t{1} << 30,
            detail::largest_team(profile.runtime)};
  }

  template <class Kernel>
  void launch(const char* label, const detail::Launch& launch, const Kernel& /*kernel*/) const {
    static_assert(sizeof(Kernel) <= detail::sycl_kernel_bytes);
    judge(label, launch, Kernel::most_threads, Kernel::least_teams);
  }

  // A program may have been compiled for another architecture than it runs on.
  void judge(const char* label, const detail::Launch& launch, int threads, int teams) const {
    verdicts->labels.insert(label);
    for (const int compiled_for : {1024, 1536, 2048}) {
      const detail::LaunchBounds bounds =
          demands_residency ? detail::LaunchBounds{threads, teams}
                            : detail::launch_bounds(profile.runtime, threads * teams, compiled_for);
      const std::string refusal = KokkosChecks(profile, version).refusal(launch, bounds);
      if (!refusal.empty()) ++verdicts->refusals[std::string(label) + ": " + refusal];
    }
  }

  static execution_space space() { return {}; }
  static void fence() {}
  static bool is_capturing() { return false; }
  static bool prepare() { return true; }
  static std::uint32_t seed() { return 1; }
};

template <size_t Bytes>
struct Record {
  int words[Bytes / 4];
};

struct ByFirstWord {
  template <size_t Bytes>
  bool operator()(const Record<Bytes>& a, const Record<Bytes>& b) const {
    return a.words[0] < b.words[0];
  }
};

struct FirstWord {
  int operator()(const Record<16>& record) const { return record.words[0]; }
};

template <class Item, class... Extents>
auto nowhere(int number, const Extents&... extents) {
  return Kokkos::View<Item, Kokkos::LayoutStride, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(
      reinterpret_cast<typename Kokkos::View<Item>::pointer_type>(uintptr_t(number) << 44),
      Kokkos::LayoutStride(extents...));
}

class Sweep {
 public:
  explicit Sweep(const ProfileDevice& device) : device_(device) {}

  void all_calls() {
    constexpr size_t all = Policy{}.scratch_limit;
    for (const Policy& policy :
         {Policy{}, Policy{Algorithm::bitonic}, Policy{Algorithm::merge}, Policy{Algorithm::radix},
          Policy{Algorithm::merge, 0}, Policy{Algorithm::automatic, all, 1024, 32}}) {
      policy_ = policy;
      for (length_ = 1; length_ < int64_t{1} << 29;
           length_ += length_ / (length_ < 20000 ? 5 : 1) + 1) {
        for (const int64_t keys : {int64_t{1}, int64_t{1} << 24}) {
          rows_ = std::max<int64_t>(keys / length_, 1);
          is_left_ = rows_ > 1 && !is_left_;
          calls_on_rows();
        }
        calls_on_arrays();
      }
    }
  }

 private:
  template <class Item>
  auto rows(int number, int64_t length) const {
    return nowhere<Item**>(number, rows_, is_left_ ? 1 : length, length, is_left_ ? rows_ : 1);
  }

  template <class Item>
  auto rows(int number) const {
    return rows<Item>(number, length_);
  }

  template <class Item>
  auto array(int number) const {
    return nowhere<Item*>(number, length_, 1);
  }

  template <class Function, class... Arguments>
  void run(const Function& call, const Arguments&... arguments) const {
    try {
      detail::describe(call, arguments..., policy_).run_on(device_, detail::Mode::queue);
    } catch (const Error& error) {
      EXPECT_NE(policy_.algorithm, Algorithm::automatic) << error.what();
    }
  }

  // These take no Policy.
  template <class Key, class... Order>
  void calls_after_a_sort(const Order&... order) const {
    const auto queue = [&](const auto&... arguments) {
      detail::describe(arguments..., order...).run_on(device_, detail::Mode::queue);
    };
    const Kokkos::View<int, Kokkos::HostSpace> count(array<int>(5).data());
    queue(reduce_by_key, array<Key>(1), array<double>(2), array<Key>(3), array<double>(4), count);
    queue(merge, array<Key>(1), array<Key>(2), nowhere<Key*>(3, 2 * length_, 1));
    queue(lower_bound, array<Key>(1), array<Key>(2), array<int>(3));
  }

  template <class Key, class... Order>
  void sorts_of(const Order&... order) const {
    run(sort_rows, rows<Key>(1), order...);
    run(argsort_rows, rows<Key>(1), rows<int>(2), order...);
    run(sort_rows_by_key, rows<Key>(1), rows<double>(2), order...);
    for (const int64_t k : {1, 50, 300, 2048, 7000}) {
      if (k <= length_) run(top_k_rows, rows<Key>(1), rows<Key>(2, k), rows<int>(3, k), order...);
    }
  }

  template <class Key, class... Order>
  void segment_sorts_of(const Order&... order) const {
    const auto offsets = nowhere<int*>(3, length_ / 20 + 2, 1);
    run(sort_segments, offsets, array<Key>(1), order...);
    run(sort_segments_by_key, offsets, array<Key>(1), array<double>(2), order...);
  }

  void calls_on_rows() const {
    sorts_of<uint8_t>();
    sorts_of<float>();
    sorts_of<double>();
    sorts_of<Record<4>>(ByFirstWord{});
    sorts_of<Record<16>>(ByFirstWord{});
    sorts_of<Record<200>>(ByFirstWord{});
    run(sort_rows_by_key, rows<int>(1), rows<int>(2), KeyBits{12});
    run(sort_rows_by_key, rows<int>(1), rows<int>(2));
    run(sort_rows_with_indices, rows<Record<16>>(1), rows<int>(2), by(FirstWord{}));
  }

  void calls_on_arrays() const {
    segment_sorts_of<float>();
    segment_sorts_of<int64_t>();
    segment_sorts_of<Record<16>>(ByFirstWord{});
    calls_after_a_sort<double>();
    calls_after_a_sort<Record<16>>(ByFirstWord{});
    run(top_k_segments, nowhere<int*>(4, 10, 1), array<float>(1), nowhere<float**>(2, 9, 5, 5, 1),
        nowhere<int**>(3, 9, 5, 5, 1));
    run(scatter, array<int>(1), array<double>(2), array<double>(3));
    run(bin_by_key, array<int>(1), array<int>(2), nowhere<int*>(3, length_ / 8 + 2, 1));
    run(gather, array<int>(1), array<double>(2), array<double>(3));
    run(invert_permutation, array<int>(1), array<int>(2));
    run(permute, array<int>(1), array<double>(2), array<float>(3));
    run(permute, array<int>(1), nowhere<double**>(2, length_, 1, 30, length_),
        nowhere<float**>(3, length_, 100, 100, 1));
    if (length_ < 1000) {
      run(sort_rows, nowhere<float***>(1, 9, 7 * length_, length_, 7, 5, 1), Axis{1});
    }
    const auto columns = [](int number) {
      return detail::ColumnList(2,
                                {{reinterpret_cast<char*>(uintptr_t(number) << 44), 0, 8, 8}, 8});
    };
    detail::merge_pair<true>(device_, detail::codec_of<double, true>(false), columns(1), columns(2),
                             length_, 2 * length_, columns(3).front().array);
  }

  ProfileDevice device_;
  Policy policy_;
  int64_t rows_ = 1;
  int64_t length_ = 1;
  bool is_left_ = false;
};

class Profiles : public testing::TestWithParam<std::tuple<Profile, KokkosVersion>> {};

INSTANTIATE_TEST_SUITE_P(, Profiles,
                         testing::Combine(testing::ValuesIn(profiles),
                                          testing::Values(KokkosVersion::v3_4, KokkosVersion::v4,
                                                          KokkosVersion::v5_2)),
                         [](const auto& each) {
                           return std::string(std::get<0>(each.param).name) + "_Kokkos" +
                                  testing::PrintToString(std::get<1>(each.param));
                         });

TEST_P(Profiles, KokkosAcceptsEveryLaunch) {
  Verdicts verdicts;
  Sweep({std::get<0>(GetParam()), std::get<1>(GetParam()), &verdicts}).all_calls();
  EXPECT_EQ(verdicts.refusals, (std::map<std::string, int>{}));
  EXPECT_GE(verdicts.labels.size(), 40U) << testing::PrintToString(verdicts.labels);
}

// A tile that needs a few bytes more than Kokkos leaves would only make the call slower.
TEST_P(Profiles, TheLargestTeamSortsItsRowInOneLaunch) {
  const auto [profile, version] = GetParam();
  Verdicts verdicts;
  const ProfileDevice device{profile, version, &verdicts};
  const int64_t length = int64_t{device.limits().team_threads} * detail::lane_items;
  const auto launches = [&](const auto&... call) {
    return detail::describe(call...).run_on(device, detail::Mode::plan).launches;
  };
  EXPECT_EQ(launches(argsort, nowhere<float*>(1, length, 1), nowhere<int*>(2, length, 1)), 1U);
  EXPECT_EQ(launches(sort_rows, nowhere<uint64_t**>(1, 100, length, length, 1)), 1U);
}

// A call without a Policy compiles fewer kernels, and one on an array fewer still.
TEST_P(Profiles, ACallWithoutAPolicyHasTheKernelsThatItPlans) {
  const auto expect_same_launches = [](const auto&... call) {
    const auto [profile, version] = GetParam();
    Verdicts plain;
    Verdicts steered;
    detail::describe(call...).run_on(ProfileDevice{profile, version, &plain}, detail::Mode::queue);
    detail::describe(call..., Policy{})
        .run_on(ProfileDevice{profile, version, &steered}, detail::Mode::queue);
    EXPECT_FALSE(plain.labels.empty());
    EXPECT_EQ(plain.labels, steered.labels);
  };
  for (int64_t length = 2; length < int64_t{1} << 34;
       length += length / (length < 20000 ? 5 : 1) + 1) {
    SCOPED_TRACE(length);
    expect_same_launches(ordo::sort, nowhere<float*>(1, length, 1));
    expect_same_launches(argsort, nowhere<double*>(1, length, 1), nowhere<int64_t*>(2, length, 1));
    expect_same_launches(sort_rows, nowhere<float**>(1, 9, 1, length, 9));
  }
}

// Shows that the checks can fail.
TEST(KokkosChecks, RefuseBoundsThatDemandResidency) {
  for (const Profile& profile : profiles) {
    if (profile.runtime != cuda) continue;
    const bool is_roomy = profile.scratch > 200 * kib;
    Verdicts verdicts;
    Sweep({profile, is_roomy ? KokkosVersion::v5_2 : KokkosVersion::v4, &verdicts, true})
        .all_calls();
    EXPECT_FALSE(verdicts.refusals.empty()) << profile;
  }
}

}  // namespace
}  // namespace ordo::test
