#include "cases/suites.hpp"

#include <cstdlib>
#include <set>

#include "cases/targets.hpp"
#include "cases/text.hpp"

namespace ordo_bench {
namespace {

constexpr std::int64_t batch_keys = std::int64_t{1} << 24;

Problem make_problem(Operation operation, Shape shape) {
  Problem problem;
  problem.operation = operation;
  problem.shape = shape;
  return problem;
}

Case& add_case(Suite& suite, const Problem& problem, const std::string& contenders) {
  suite.cases.push_back({problem, parse_contenders(contenders), {}, {}, false});
  return suite.cases.back();
}

void add_rows(Suite& suite) {
  for (const Target& target : row_targets) {
    Case& added = add_case(suite, make_problem(target.operation, target.shape), "ordo,copy,rivals");
    added.target_us = target.microseconds;
    added.must_beat_rivals = true;
  }
}

std::shared_ptr<const KeyFile> read_logits(Suite& suite) {
  const char* folder = std::getenv("ORDO_DATA_DIR");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr || *folder == '\0') {
    suite.notes.emplace_back("skipped the real logits: ORDO_DATA_DIR is not set");
    return nullptr;
  }
  auto logits = read_key_file(std::string(folder) + "/model/stories42M_logits_2x32000_f32.npy");
  logits.name = "logits";
  return std::make_shared<const KeyFile>(std::move(logits));
}

void add_distributions(Suite& suite) {
  const auto logits = read_logits(suite);
  for (const Target& target : row_targets) {
    const auto add = [&](Distribution distribution, KeyType key,
                         std::shared_ptr<const KeyFile> file) {
      Problem problem = make_problem(target.operation, target.shape);
      problem.distribution = distribution;
      problem.key = key;
      problem.file = std::move(file);
      Case& added = add_case(suite, problem, "ordo,rivals");
      added.target_us = 2 * target.microseconds;
      added.must_beat_rivals = true;
    };
    if (logits) {
      add(Distribution::file, logits->key, logits);
    }
    for (const auto& entry : distribution_names) {
      if (entry.value != Distribution::random) {
        add(entry.value, entry.value == Distribution::morton ? KeyType::u32 : KeyType::f32,
            nullptr);
      }
    }
  }
}

void add_layouts(Suite& suite) {
  for (const Target& target : row_targets) {
    const Problem right = make_problem(target.operation, target.shape);
    Problem left = right;
    left.layout = Layout::left;
    add_case(suite, right, "ordo");
    add_case(suite, left, "ordo").limit = {target.shape.length <= 256 ? 1.25 : 2.0, right, "ordo"};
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
      add_case(suite, problem, "ordo,copy,rivals").must_beat_rivals = true;
    }
  }
  suite.mean_speedup_target = 2.5;
}

void add_paths(Suite& suite) {
  for (const Target& target : row_targets) {
    if (target.operation == Operation::argsort) {
      const Problem argsort = make_problem(Operation::argsort, target.shape);
      add_case(suite, argsort, "ordo");
      add_case(suite, make_problem(Operation::by_key, target.shape), "ordo").limit = {2.0, argsort,
                                                                                      "ordo"};
    }
  }
  for (const Operation operation : {Operation::sort, Operation::argsort}) {
    for (const std::int64_t length : {8, 32, 128, 256, 1024, 1025, 2048, 4096, 8192}) {
      const Problem problem = make_problem(operation, {batch_keys / length, length});
      add_case(suite, problem, "ordo:bitonic,sort_team").limit = {1.0 / 3, problem, "sort_team"};
    }
  }
  for (const Operation operation : {Operation::sort, Operation::by_key}) {
    const Problem problem = make_problem(operation, {1, 4000000});
    add_case(suite, problem, "ordo:merge,cub_merge").limit = {1.25, problem, "cub_merge"};
    add_case(suite, problem, "ordo:merge:scratch=0").limit = {5.0, problem, "cub_merge"};
  }
}

void add_graph(Suite& suite) {
  // Two medians of the same work differ by a few percent.
  constexpr double noise = 1.03;
  for (const Target& target : row_targets) {
    const Problem problem = make_problem(target.operation, target.shape);
    add_case(suite, problem, "ordo");
    add_case(suite, problem, "ordo:graph").limit = {noise, problem, "ordo"};
  }
}

constexpr Names<void (*)(Suite&), 6> suite_names{{
    {"rows", add_rows},
    {"distributions", add_distributions},
    {"layouts", add_layouts},
    {"sweep", add_sweep},
    {"paths", add_paths},
    {"graph", add_graph},
}};

}  // namespace

std::vector<Suite> make_suites(const std::string& list) {
  std::vector<Suite> suites;
  const auto add = [&](const std::string& name) {
    suites.push_back({name, {}, {}, {}});
    parse_name(suite_names, name, "suite")(suites.back());
  };
  if (list == "all") {
    for (const auto& entry : suite_names) {
      add(entry.name);
    }
  } else {
    for (const auto& name : split(list, ',')) {
      add(name);
    }
  }
  return suites;
}

}  // namespace ordo_bench
