#include "cases/options.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "cases/suites.hpp"
#include "cases/text.hpp"

namespace ordo_bench {

const char* const usage = R"(Times Ordo's sorts beside their rivals, and checks every output.

  ordo_bench [--suite=LIST | CASES] [--contenders=LIST] [--ordo-only] [--progress]
  ordo_bench --suite=plain|calls [--shapes=1xKEYS,...] [--ordo-only] [--progress]
  ordo_bench --tune=FILE
  mpiexec -n RANKS ordo_bench --mpi [--gpu-aware] [CASES]

  --suite=quick         a sample of each family; full adds all suites for this back end
  --suite=gpu           or some of rows, distributions, layouts, sweep, drawn_sweep, paths, graph,
                        arrays, array_distributions, array_sweep, scatter, ragged,
                        ragged_distributions, matrices, top_k, top_k_distributions, comparator,
                        team and particles
  --seed=N              from which the suite drawn_sweep draws its row lengths; 1 by default
  --suite=host          or some of host_sort, host_pairs, host_csr, host_scaling and
                        host_distributions
  --suite=plain         alone: host calls against the plain code for each, on 10^3 to 10^7 keys
  --suite=calls         alone, on CUDA: runs, merges, searches, ids, tuples, comparators and a
                        particle step, against CUB and other rivals

CASES are all combinations of these comma-separated lists; the defaults are shown.
  --operations=sort,argsort     also by_key, scatter, bin, and topK, as in top50
  --keys=f32                    also f64, u32, u64; u32 for scatter, bin and ragged shapes
  --shapes=32768x32,1024x1024,16x65536
                                ROWSxLENGTH, or ragged: stencil, mesh, power or matrix, of 2^24
                                keys or as many as follow a colon
  --distributions=random        also masked, bfloat16, softmax, equal, distinct16, zipf, sorted,
                                reversed, outlier, morton, indices, bits16, nearly_sorted,
                                rectified, distances, drifted, or the path of a .npy or .mtx file
  --layouts=right               also left
  --directions=ascending        also descending, which is the default for topK

  --contenders=ordo,copy,rivals
        ordo takes settings, as in ordo:merge:scratch=0. They are bitonic, merge, radix,
        scratch=BYTES, team_size=N, keys_per_lane=N, key_bits=N, threads=N, tuning=FILE, graph,
        pool, comparator, gather and team. The rivals are cub_radix, cub_packed_radix, cub_merge,
        cub_segmented, cub_segmented_radix, cub_top_k, rocprim_radix, rocprim_segmented, onedpl,
        vqsort, kokkos_kernels, shell_sort, parallel_mode, std_sort, std_stable_sort, kokkos_sort,
        sort_team and bin_sort.
  --ordo-only           leave out the copy and the rivals
  --progress            name each benchmark on stderr as it starts, and print the table at the end
  --tune=FILE           measure this device's crossovers and tiles, for ordo::load_policy
  --mpi                 time each phase of a sort across ranks; by default sort,by_key of 1x16777216

Google Benchmark's flags work, and so do Kokkos's:
  --benchmark_out=FILE          write JSON
  --benchmark_filter=REGEX      run only the names that match
  --benchmark_list_tests        print the names and run nothing

The exit status is 1 if an output was wrong or a call failed, and 2 for a bad command line or file.
)";

namespace {

using Flags = std::map<std::string, std::string>;

const Flags& case_defaults() {
  static const Flags defaults{
      {"--operations", "sort,argsort"},
      {"--keys", "f32"},
      {"--shapes", "32768x32,1024x1024,16x65536"},
      {"--distributions", "random"},
      {"--layouts", "right"},
      {"--directions", "ascending"},
  };
  return defaults;
}

Flags read_flags(const std::vector<std::string>& arguments) {
  Flags flags;
  for (const auto& argument : arguments) {
    if (starts_with(argument, "--benchmark_") || starts_with(argument, "--kokkos-")) {
      continue;
    }
    const std::size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    const std::string value = equals == std::string::npos ? "" : argument.substr(equals + 1);
    if (name == "--ordo-only" || name == "--progress" || name == "--mpi" || name == "--gpu-aware") {
      if (equals != std::string::npos) {
        throw std::invalid_argument(name + " takes no value");
      }
    } else if (name == "--tune") {
      if (value.empty()) {
        throw std::invalid_argument(name + " needs the path of a file after '='");
      }
    } else if (name == "--seed") {
      parse_integer(value, name, 0, std::numeric_limits<int>::max());
    } else if (name != "--suite" && name != "--contenders" && case_defaults().count(name) == 0) {
      throw std::invalid_argument("unknown argument '" + argument + "'; see --help");
    } else if (value.empty()) {
      throw std::invalid_argument(name + " needs a comma-separated list after '='");
    }
    if (!flags.emplace(name, value).second) {
      throw std::invalid_argument(name + " is given twice; give one comma-separated list");
    }
  }
  if (flags.count("--tune") != 0 && flags.size() > 1) {
    throw std::invalid_argument("--tune does not combine with other flags");
  }
  if (flags.count("--suite") == 0 && flags.count("--seed") != 0) {
    throw std::invalid_argument("--seed needs --suite; keys always come from a fixed seed");
  }
  if (flags.count("--mpi") == 0 && flags.count("--gpu-aware") != 0) {
    throw std::invalid_argument("--gpu-aware needs --mpi");
  }
  if (flags.count("--mpi") != 0) {
    for (const std::string other : {"--suite", "--contenders", "--ordo-only", "--progress"}) {
      if (flags.count(other) != 0) {
        throw std::invalid_argument(other + " does not combine with --mpi");
      }
    }
    flags.emplace("--operations", "sort,by_key");
    flags.emplace("--shapes", "1x16777216");
  }
  return flags;
}

std::vector<std::string> items_of(const Flags& flags, const std::string& name) {
  return split((flags.count(name) != 0 ? flags : case_defaults()).at(name), ',');
}

/// Replaces each problem by one for each item, as changed by `apply(problem, item)`.
template <class Apply>
void multiply(std::vector<Problem>& problems, const std::vector<std::string>& items,
              const Apply& apply) {
  std::vector<Problem> product;
  for (const Problem& problem : problems) {
    for (const auto& item : items) {
      product.push_back(problem);
      apply(product.back(), item);
    }
  }
  problems = std::move(product);
}

bool names_a_file(const std::string& distribution) {
  return distribution.find_first_of("./") != std::string::npos;
}

std::vector<Problem> problems_of(const std::string& distribution, const Flags& flags) {
  std::vector<Problem> problems(1);
  Problem& first = problems.front();
  if (names_a_file(distribution)) {
    set_keys(first, read_key_file(distribution));
    first.shape = {first.file->rows, first.file->length};
    if (!first.file->matrix_lengths.empty()) {
      set_segments(first, Lengths::matrix, first.count());
    }
  } else {
    first.distribution = parse_name(distribution_names, distribution, "distribution");
    multiply(problems, items_of(flags, "--keys"), [](Problem& problem, const std::string& item) {
      problem.key = parse_name(key_type_names, item, "key type");
    });
  }
  multiply(problems, items_of(flags, "--operations"), set_operation);
  if (!names_a_file(distribution) || flags.count("--shapes") != 0) {
    multiply(problems, items_of(flags, "--shapes"), set_shape);
  }
  multiply(problems, items_of(flags, "--layouts"), [](Problem& problem, const std::string& item) {
    problem.layout = parse_name(layout_names, item, "layout");
  });
  if (flags.count("--directions") != 0) {
    multiply(problems, items_of(flags, "--directions"),
             [](Problem& problem, const std::string& item) {
               problem.direction = parse_name(direction_names, item, "direction");
             });
  }
  const bool key_is_open = flags.count("--keys") == 0 && !names_a_file(distribution);
  for (Problem& problem : problems) {
    if (key_is_open && (problem.segments || problem.takes_indices())) {
      problem.key = KeyType::u32;
    }
    require_supported(problem);
  }
  return problems;
}

Suite custom_suite(const Flags& flags) {
  const auto distributions = items_of(flags, "--distributions");
  if (flags.count("--keys") != 0 &&
      std::all_of(distributions.begin(), distributions.end(), names_a_file)) {
    throw std::invalid_argument("--keys does not apply to a file, which keeps its own type");
  }
  Suite suite{"custom", {}, {}};
  for (const auto& distribution : distributions) {
    for (const Problem& problem : problems_of(distribution, flags)) {
      suite.cases.push_back({problem, parse_contenders("ordo,copy,rivals")});
    }
  }
  return suite;
}

std::vector<Suite> named_suites(const Flags& flags) {
  for (const auto& entry : case_defaults()) {
    if (flags.count(entry.first) != 0) {
      throw std::invalid_argument(
          entry.first + " does not combine with --suite; narrow a suite with --benchmark_filter");
    }
  }
  return make_suites(flags.at("--suite"), flags.count("--seed") != 0
                                              ? static_cast<unsigned>(std::stoi(flags.at("--seed")))
                                              : 1);
}

/// Nothing, unless the flags name this suite.
std::optional<RaceOptions> race_options(const Flags& flags, const std::string& suite) {
  const auto suites = split(flags.count("--suite") != 0 ? flags.at("--suite") : "", ',');
  if (std::count(suites.begin(), suites.end(), suite) == 0) {
    return std::nullopt;
  }
  if (suites.size() > 1) {
    throw std::invalid_argument("the suite " + suite + " does not combine with other suites");
  }
  const auto misfit = [&](const std::string& name) {
    return std::invalid_argument(name + " does not combine with --suite=" + suite +
                                 "; narrow it with --benchmark_filter");
  };
  for (const auto& flag : flags) {
    const std::string& name = flag.first;
    if (name != "--suite" && name != "--shapes" && name != "--ordo-only" && name != "--progress") {
      throw misfit(name);
    }
  }
  RaceOptions options{{}, flags.count("--ordo-only") != 0};
  if (flags.count("--shapes") != 0) {
    for (const auto& shape : items_of(flags, "--shapes")) {
      if (!starts_with(shape, "1x")) {
        throw std::invalid_argument("this suite takes shapes 1xKEYS, not '" + shape + "'");
      }
      options.sizes.push_back(static_cast<int>(
          parse_integer(shape.substr(2), "the key count of " + shape, 1, 1 << 30)));
    }
  }
  return options;
}

}  // namespace

Mode parse_mode(const std::vector<std::string>& arguments) {
  Flags flags = read_flags(arguments);
  const auto plain = race_options(flags, "plain");
  const auto calls = race_options(flags, "calls");
  return {flags.count("--progress") != 0,
          flags.count("--mpi") != 0,
          flags.count("--gpu-aware") != 0,
          flags["--tune"],
          plain,
          calls};
}

std::vector<Suite> parse_options(const std::vector<std::string>& arguments) {
  const Flags flags = read_flags(arguments);
  if (race_options(flags, "plain") || race_options(flags, "calls")) {
    return {};
  }
  auto suites =
      flags.count("--suite") != 0 ? named_suites(flags) : std::vector<Suite>{custom_suite(flags)};
  for (Suite& suite : suites) {
    for (Case& each : suite.cases) {
      auto& contenders = each.contenders;
      if (flags.count("--contenders") != 0) {
        contenders = parse_contenders(flags.at("--contenders"));
      }
      if (flags.count("--ordo-only") != 0) {
        const auto is_other = [](const Contender& other) { return other.method != Method::ordo; };
        contenders.erase(std::remove_if(contenders.begin(), contenders.end(), is_other),
                         contenders.end());
      }
    }
  }
  return suites;
}

}  // namespace ordo_bench
