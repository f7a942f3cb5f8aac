// Who sorts: Ordo under some policy, a rival, or the copy that no sort can beat.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ordo_bench {

enum class Method {
  ordo,
  copy,
  cub_radix,
  cub_packed_radix,
  cub_merge,
  cub_segmented,
  cub_segmented_radix,
  cub_top_k,
  rocprim_radix,
  rocprim_segmented,
  onedpl,
  std_sort,
  std_stable_sort,
  vqsort,
  parallel_mode,
  shell_sort,
  sort_team,
  kokkos_sort,
  kokkos_kernels,
  bin_sort
};

enum class Algorithm { automatic, bitonic, merge, radix };

/// What is unset keeps the default of ordo::Policy or ordo::KeyBits.
struct OrdoSettings {
  Algorithm algorithm = Algorithm::automatic;
  std::optional<std::size_t> scratch_limit;
  std::optional<int> team_size;
  std::optional<int> keys_per_lane;
  std::optional<int> key_bits;
  std::optional<int> threads;  ///< of a host back end; the copy takes this too
  std::string tuning_file;
  std::map<std::string, int> tuning;  ///< by the names that such a file has
  bool graph = false;
  bool pool = false;        ///< the call has no workspace
  bool comparator = false;  ///< the order comes from a functor
  bool gather = false;      ///< particles go to spare arrays
  bool team = false;        ///< team_sort, in a kernel of the benchmark's
};

struct Contender {
  std::string name;
  Method method = Method::ordo;
  OrdoSettings settings;
  /// One of `rivals`, which the user did not name. It runs only on the shapes that it is meant for.
  bool implied = false;

  [[nodiscard]] bool is_rival() const { return method != Method::ordo && method != Method::copy; }
};

/// Reads a comma-separated list, such as "ordo,ordo:merge:scratch=0,copy,rivals".
std::vector<Contender> parse_contenders(const std::string& list);

}  // namespace ordo_bench
