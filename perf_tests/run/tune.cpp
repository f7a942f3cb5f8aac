#include "run/tune.hpp"

#include <cmath>
#include <filesystem>
#include <iomanip>
#include <ordo/tuning.hpp>

#include "cases/suite_parts.hpp"
#include "contenders/registry.hpp"
#include "run/measure.hpp"

namespace ordo_bench {
namespace {

// A smaller gain over the built-in value may be noise.
constexpr double least_gain = on_host ? 1.05 : 1.02;
constexpr double slow_us = 5000;
// A processor's speed drifts with its other load, so there the candidates take turns.
constexpr int passes = on_host ? 4 : 1;

/// A choice, the values to try, and the problems that it bears on.
struct Experiment {
  std::string field;
  std::vector<int> candidates;
  std::vector<Problem> problems;
};

// Evenly spread keys alone would favour choices that are slow on crowded ones.
std::vector<Problem> rows_of(const std::vector<Operation>& operations, KeyType key,
                             const std::vector<int>& lengths,
                             const std::vector<Layout>& layouts = {Layout::right}) {
  constexpr std::int64_t keys = std::int64_t{1} << (on_host ? 22 : 24);
  std::vector<Problem> problems;
  for (const Operation operation : operations) {
    for (const int length : lengths) {
      Problem problem = make_problem(operation, {keys / length, length});
      problem.key = key;
      for (const Layout layout : layouts) {
        problem.layout = layout;
        for (const Distribution distribution : {Distribution::random, Distribution::zipf}) {
          problem.distribution = distribution;
          problems.push_back(problem);
        }
      }
    }
  }
  return problems;
}

std::vector<Experiment> experiments() {
  constexpr Operation sort = Operation::sort;
  constexpr Operation argsort = Operation::argsort;
  if (on_host) {
    return {{"host_block_bytes",
             {1 << 17, 1 << 18, 1 << 19, 1 << 20},
             rows_of({sort}, KeyType::u32, {1 << 22})},
            {"host_block_items",
             {1 << 14, 1 << 15, 1 << 16, 1 << 17},
             rows_of({argsort}, KeyType::u32, {1 << 22})}};
  }
  // Each crossover is tried on lengths that lie between the candidates.
  const std::vector<int> crossovers{64, 128, 192, 256, 384, 512, 1024};
  const std::vector<int> between{80, 120, 150, 180, 210, 250, 300, 360, 420, 500, 700, 1000};
  return {
      {"network_team_size",
       {64, 128, 256, 512},
       rows_of({sort, argsort}, KeyType::f32, {8, 32, 100, 250}, {Layout::right, Layout::left})},
      {"longest_network_row_4", crossovers, rows_of({sort}, KeyType::f32, between)},
      {"longest_network_row_8", crossovers, rows_of({argsort}, KeyType::f32, between)},
      {"longest_network_row_12", crossovers, rows_of({argsort}, KeyType::f64, between)},
      {"tile_team_size",
       {128, 192, 256, 320, 512},
       rows_of({sort, argsort}, KeyType::f32, {9000, 20000, 1 << 16, 1 << 20})}};
}

/// For each candidate, the geometric mean of its times.
std::map<int, double> times_of(Device& device, const Experiment& experiment, Contender contender) {
  std::map<int, double> means;
  for (const Problem& problem : experiment.problems) {
    const Job job = job_for(device, problem, generate_input(device, problem));
    std::map<int, double> least;
    for (int pass = 0; pass < passes; ++pass) {
      for (const int candidate : experiment.candidates) {
        contender.settings.tuning[experiment.field] = candidate;
        restore(job, false);
        const double time = measure(job, prepare(contender, job).front(), slow_us, {}).microseconds;
        least[candidate] = pass == 0 ? time : std::min(least[candidate], time);
      }
    }
    for (const auto& [candidate, time] : least) {
      means.try_emplace(candidate, 1).first->second *=
          std::pow(time, 1.0 / static_cast<double>(experiment.problems.size()));
    }
  }
  return means;
}

ordo::detail::Tuning measure_tuning(Device& device, std::ostream& out) {
  ordo::detail::Tuning tuning = ordo::detail::device_of(device.space()).limits().tuning;
  Contender contender = parse_contenders("ordo").front();
  for (const Experiment& experiment : experiments()) {
    for (const auto& field : ordo::detail::tuning_fields) {
      if (experiment.field != field.name) {
        continue;
      }
      int& best = tuning.*field.member;
      const std::map<int, double> times = times_of(device, experiment, contender);
      double to_beat = times.at(best) / least_gain;
      out << field.name << ", built in " << best << ':' << std::fixed << std::setprecision(1);
      for (const auto& [candidate, time] : times) {
        out << "  " << candidate << " -> " << time << " us";
        if (time < to_beat) {
          to_beat = time;
          best = candidate;
        }
      }
      out << "; chosen " << best << std::endl;
      contender.settings.tuning[field.name] = best;
    }
  }
  return tuning;
}

}  // namespace

void tune(Device& device, const std::string& path, std::ostream& out) {
  const std::string draft = path + ".part";
  std::ofstream file(draft);
  if (!file || std::filesystem::is_directory(path)) {
    std::filesystem::remove(draft);
    throw std::invalid_argument(path + ": it cannot be written");
  }
  try {
    const std::string architecture = ordo::detail::device_of(device.space()).architecture();
    const bool is_measured =
        ordo::detail::architecture_named(architecture).basis == ordo::detail::Basis::measured;
    out << "the built-in values for " << architecture << " are "
        << (is_measured ? "measured" : "estimated") << std::endl;
    file << "# Measured on " << device.stream().device_name() << '\n';
    ordo::detail::write_tuning(file, architecture, measure_tuning(device, out));
    file.close();
    if (!file) {
      throw std::runtime_error(path + ": writing it failed");
    }
    std::filesystem::rename(draft, path);
  } catch (...) {
    std::filesystem::remove(draft);
    throw;
  }
  out << "wrote " << path << '\n';
}

}  // namespace ordo_bench
