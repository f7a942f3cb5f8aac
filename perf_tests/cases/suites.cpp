#include "cases/suites.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "cases/host_suites.hpp"
#include "cases/real_data.hpp"
#include "cases/suite_parts.hpp"
#include "cases/suite_shapes.hpp"
#include "cases/text.hpp"
#include "device/stream.hpp"

namespace ordo_bench {
namespace {

constexpr std::int64_t batch_keys = std::int64_t{1} << 24;

// The suites with many long cases cut a contender short sooner. Its times vary little by then.
constexpr double brief_slow_us = 2000;

const std::string vendors_radix = on_hip ? "rocprim_radix" : on_sycl ? "onedpl" : "cub_radix";

bool has_case(const Suite& suite, const Problem& problem) {
  const std::string name = full_name(problem);
  return std::any_of(suite.cases.begin(), suite.cases.end(),
                     [&](const Case& each) { return full_name(each.problem) == name; });
}

/// Adds a problem on each kind of real keys.
void add_real_keys(Suite& suite, const Problem& base, const std::string& contenders,
                   const std::optional<KeyFile>& logits) {
  if (logits) {
    Problem problem = base;
    set_keys(problem, convert_floats(*logits, base.key, base.key_bits()));
    add_case(suite, problem, contenders);
  }
  for (const Distribution distribution : real_distributions) {
    Problem problem = base;
    problem.distribution = distribution;
    if (distribution == Distribution::morton) {
      problem.key = size_of(base.key) == 4 ? KeyType::u32 : KeyType::u64;
    }
    // Morton codes make one case of a problem for floats and its twin for integers.
    if (!has_case(suite, problem)) {
      add_case(suite, problem, contenders);
    }
  }
}

void make_brief(Suite& suite) {
  for (Case& each : suite.cases) {
    each.slow_us = brief_slow_us;
  }
}

void add_rows(Suite& suite) {
  for (const RowShape& each : row_shapes) {
    add_case(suite, make_problem(each.operation, each.shape), "ordo,copy,rivals");
  }
}

void add_distributions(Suite& suite) {
  const auto logits = read_logits(suite.notes);
  for (const RowShape& each : row_shapes) {
    add_real_keys(suite, make_problem(each.operation, each.shape), "ordo,rivals", logits);
  }
}

void add_layouts(Suite& suite) {
  for (const RowShape& each : row_shapes) {
    const Problem right = make_problem(each.operation, each.shape);
    Problem left = right;
    left.layout = Layout::left;
    add_case(suite, right, "ordo");
    add_case(suite, left, "ordo");
  }
}

void add_sweep(Suite& suite) {
  constexpr std::int64_t longest = std::int64_t{1} << 20;
  std::set<std::int64_t> lengths{longest};
  for (std::int64_t power = 2; power < longest; power *= 2) {
    lengths.insert({power, power + 1, (power + power / 2) | 1});
  }
  for (const KeyType key : {KeyType::f32, KeyType::f64}) {
    for (const std::int64_t length : lengths) {
      Problem problem =
          make_problem(Operation::argsort, {(batch_keys + length / 2) / length, length});
      problem.key = key;
      add_case(suite, problem, "ordo,copy,rivals");
      problem.layout = Layout::left;
      add_case(suite, problem, "ordo");
    }
  }
}

// One length from each of 60 equal steps of the logarithm, from 16 to 2^20.
void add_drawn_sweep(Suite& suite) {
  constexpr int steps = 60;
  std::mt19937 random(suite.seed);
  std::int64_t length = 0;
  for (int step = 0; step < steps; ++step) {
    const double logarithm = 4 + 16 * (step + 0x1p-32 * static_cast<double>(random())) / steps;
    length = std::max(length + 1, static_cast<std::int64_t>(std::exp2(logarithm)));
    Problem problem =
        make_problem(Operation::argsort, {(batch_keys + length / 2) / length, length});
    for (const KeyType key : {KeyType::f32, KeyType::f64}) {
      problem.key = key;
      for (const Distribution distribution :
           {Distribution::random, Distribution::softmax, Distribution::rectified,
            Distribution::bfloat16, Distribution::distances}) {
        problem.distribution = distribution;
        for (const Layout layout : {Layout::right, Layout::left}) {
          problem.layout = layout;
          add_case(suite, problem, "ordo");
        }
      }
    }
  }
}

void add_paths(Suite& suite) {
  for (const RowShape& each : row_shapes) {
    if (each.operation == Operation::argsort) {
      const Problem argsort = make_problem(Operation::argsort, each.shape);
      add_case(suite, argsort, "ordo");
      add_case(suite, make_problem(Operation::by_key, each.shape), "ordo");
    }
  }
  for (const Operation operation : {Operation::sort, Operation::argsort}) {
    for (const std::int64_t length : {8, 32, 128, 256, 1024, 1025, 2048, 4096, 8192}) {
      const Problem problem = make_problem(operation, {batch_keys / length, length});
      add_case(suite, problem, "ordo:bitonic,sort_team");
    }
  }
  for (const Operation operation : {Operation::sort, Operation::by_key}) {
    const Problem problem = make_problem(operation, {1, 4000000});
    add_case(suite, problem, "ordo:merge,cub_merge");
    add_case(suite, problem, "ordo:merge:scratch=0");
  }
}

void add_graph(Suite& suite) {
  for (const RowShape& each : row_shapes) {
    const Problem problem = make_problem(each.operation, each.shape);
    add_case(suite, problem, "ordo");
    add_case(suite, problem, "ordo:graph");
  }
}

void add_arrays(Suite& suite) {
  for (const ArrayShape& each : array_shapes) {
    add_case(suite, make_array(each.operation, each.key, each.length), "ordo,copy,rivals");
  }
}

void add_array_distributions(Suite& suite) {
  const auto logits = read_logits(suite.notes);
  for (const ArrayShape& each : array_shapes) {
    add_real_keys(
        suite, make_array(each.operation, each.key, each.length),
        each.length <= batch_keys ? "ordo,cub_merge," + vendors_radix : "ordo," + vendors_radix,
        logits);
  }
  make_brief(suite);
}

void add_array_sweep(Suite& suite) {
  // Powers of 4, and between them odd lengths that fill no tile.
  std::vector<std::int64_t> lengths{1000};
  for (std::int64_t power = 1 << 12; power <= 1 << 28; power *= 4) {
    lengths.insert(lengths.end(), {(power / 2 + power / 50) | 1, power});
  }
  for (const Operation operation : {Operation::sort, Operation::argsort, Operation::by_key}) {
    for (const KeyType key : {KeyType::u32, KeyType::f32, KeyType::u64, KeyType::f64}) {
      for (const std::int64_t length : lengths) {
        add_case(suite, make_array(operation, key, length), "ordo," + vendors_radix);
      }
    }
  }
}

void add_scatter(Suite& suite) {
  for (const std::int64_t length : {5000, 10000, 25000, 50000, 100000, 500000}) {
    Problem argsort = make_array(Operation::argsort, KeyType::u32, length);
    argsort.distribution = Distribution::indices;
    Problem scatter = argsort;
    scatter.operation = Operation::scatter;
    add_case(suite, argsort, "ordo");
    add_case(suite, scatter, "ordo");
  }
}

void add_ragged(Suite& suite) {
  for (const RaggedShape& each : ragged_shapes) {
    add_case(suite, make_ragged(each.operation, each.lengths, usual_ragged_keys),
             "ordo,copy,rivals,cub_segmented_radix,kokkos_kernels");
  }
}

void add_ragged_distributions(Suite& suite) {
  const auto logits = read_logits(suite.notes);
  for (const RaggedShape& each : ragged_shapes) {
    add_real_keys(suite, make_ragged(each.operation, each.lengths, usual_ragged_keys),
                  "ordo,rivals,kokkos_kernels", logits);
  }
  make_brief(suite);
}

void add_matrices(Suite& suite) {
  for (KeyFile& matrix : read_matrices(suite.notes)) {
    Problem problem;
    set_keys(problem, std::move(matrix));
    set_segments(problem, Lengths::matrix, usual_ragged_keys);
    for (const Operation operation : {Operation::sort, Operation::by_key}) {
      problem.operation = operation;
      add_case(suite, problem, "ordo,copy,rivals,kokkos_kernels");
    }
  }
}

Problem make_top(std::int64_t k, Shape shape) {
  Problem problem = make_problem(Operation::top_k, shape);
  problem.k = k;
  problem.direction = Direction::descending;
  return problem;
}

void add_top_k(Suite& suite) {
  for (const TopShape& each : top_shapes) {
    add_case(suite, make_top(each.k, each.shape), "ordo,copy,rivals");
  }
  for (const TopShape& each : more_top_shapes) {
    add_case(suite, make_top(each.k, each.shape), "ordo,rivals");
    Problem argsort = make_problem(Operation::argsort, each.shape);
    argsort.direction = Direction::descending;
    if (!has_case(suite, argsort)) {
      add_case(suite, argsort, "ordo");
    }
  }
}

void add_top_k_distributions(Suite& suite) {
  const auto logits = read_logits(suite.notes);
  for (const TopShape& each : top_shapes) {
    add_real_keys(suite, make_top(each.k, each.shape), "ordo", logits);
  }
}

void add_comparator(Suite& suite) {
  for (const std::int64_t length : {4000000, 1 << 26}) {
    const Problem problem = make_problem(Operation::sort, {1, length});
    add_case(suite, problem, "ordo:comparator,cub_merge");
  }
}

// A network pads most at one key over a power of two.
void add_team(Suite& suite) {
  for (const std::int64_t length : {128, 129, 256, 257, 512, 513, 1024, 1025, 2048, 2049, 4096}) {
    const Problem problem = make_problem(Operation::sort, {batch_keys / length, length});
    add_case(suite, problem, "ordo:team,ordo:team:scratch=0,sort_team");
  }
}

void add_particles(Suite& suite) {
  for (const std::int64_t count : {1000000, 8000000, 64000000}) {
    Problem problem = make_array(Operation::bin, KeyType::u32, count);
    for (const Distribution distribution :
         {Distribution::random, Distribution::drifted, Distribution::masked}) {
      problem.distribution = distribution;
      add_case(suite, problem, "ordo,ordo:gather,rivals");
    }
  }
}

// A sample of each family, sized for the back end.
void add_quick(Suite& suite) {
  constexpr std::int64_t keys = on_host ? batch_keys / 16 : batch_keys;
  const char* const all = "ordo,copy,rivals";
  for (const Operation operation : {Operation::sort, Operation::argsort}) {
    for (std::int64_t length = 4; length <= keys; length *= 4) {
      add_case(suite, make_problem(operation, {keys / length, length}), all);
    }
  }
  add_case(suite, make_array(Operation::by_key, KeyType::u64, keys), all);
  for (const Lengths lengths : {Lengths::stencil, Lengths::power}) {
    add_case(suite, make_ragged(Operation::by_key, lengths, keys), all);
  }
  add_case(suite, make_top(50, {keys >> 16, 1 << 16}), all);
}

constexpr Names<void (*)(Suite&), 25> suite_names{{
    {"quick", add_quick},
    {"rows", add_rows},
    {"distributions", add_distributions},
    {"layouts", add_layouts},
    {"sweep", add_sweep},
    {"drawn_sweep", add_drawn_sweep},
    {"paths", add_paths},
    {"graph", add_graph},
    {"arrays", add_arrays},
    {"array_distributions", add_array_distributions},
    {"array_sweep", add_array_sweep},
    {"scatter", add_scatter},
    {"ragged", add_ragged},
    {"ragged_distributions", add_ragged_distributions},
    {"matrices", add_matrices},
    {"top_k", add_top_k},
    {"top_k_distributions", add_top_k_distributions},
    {"comparator", add_comparator},
    {"team", add_team},
    {"particles", add_particles},
    {"host_sort", add_host_sort},
    {"host_pairs", add_host_pairs},
    {"host_csr", add_host_csr},
    {"host_scaling", add_host_scaling},
    {"host_distributions", add_host_distributions},
}};

}  // namespace

std::vector<Suite> make_suites(const std::string& list, unsigned seed) {
  std::vector<Suite> suites;
  const auto add = [&](const std::string& name) {
    suites.push_back({name, {}, {}, seed});
    parse_name(suite_names, name, "suite")(suites.back());
  };
  for (const auto& name : split(list, ',')) {
    if (name != "gpu" && name != "host" && name != "full") {
      add(name);
      continue;
    }
    const bool for_host = name == "full" ? on_host : name == "host";
    for (const auto& entry : suite_names) {
      const bool is_quick = entry.value == add_quick;
      if (is_quick ? name == "full" : starts_with(entry.name, "host_") == for_host) {
        add(entry.name);
      }
    }
  }
  return suites;
}

}  // namespace ordo_bench
