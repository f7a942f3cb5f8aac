#include "run/ranks.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <numeric>

#include "contenders/ordo/across_ranks.hpp"
#include "contenders/registry.hpp"
#include "keys/bits.hpp"
#include "run/measure.hpp"
#include "run/runner.hpp"

namespace ordo_bench {
namespace {

constexpr int samples = 7;

// Microseconds, and then counts.
constexpr std::array figure_names{"total_us",    "local_us",    "setup_us", "sort_us",
                                  "split_us",    "exchange_us", "merge_us", "rounds",
                                  "split_bytes", "sent_bytes"};
using Figures = std::array<double, figure_names.size()>;

int count_ranks() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  return ranks;
}

template <class Item>
std::vector<Item> download(const Job& job, const void* data) {
  std::vector<Item> items(data != nullptr ? job.problem.count() : 0);
  job.device->space().fence();
  Kokkos::deep_copy(
      Kokkos::View<Item*, Kokkos::HostSpace>(items.data(), items.size()),
      Kokkos::View<const Item*, MemorySpace>(static_cast<const Item*>(data), items.size()));
  return items;
}

/// Values count the items of all ranks, so that ties show their input order.
void number_values(const Job& job) {
  std::vector<std::uint32_t> values(job.problem.count());
  std::iota(values.begin(), values.end(),
            static_cast<std::uint32_t>(job.problem.rank * values.size()));
  job.device->upload(job.input.values, values.data(), job.problem.value_bytes());
}

/// Whether all items are in the stable order, within and between ranks, and are the input's.
template <class Key>
bool is_right(const Job& job) {
  struct Item {
    Key key;
    std::uint32_t value;
  };
  const auto items_of = [&](const Arrays& arrays) {
    const auto keys = download<Key>(job, arrays.keys);
    const auto values = download<std::uint32_t>(job, arrays.values);
    std::vector<Item> items(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      items[i] = {keys[i], values.empty() ? 0 : values[i]};
    }
    return items;
  };
  const auto checksum = [](const std::vector<Item>& items) {
    return std::accumulate(items.begin(), items.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const Item& item) {
                             return sum + hash(to_bits(item.key), item.value);
                           });
  };
  const bool values_wrap = job.problem.count() * count_ranks() > std::int64_t{1} << 32;
  const auto before = [&](const Item& a, const Item& b) {
    if (a.key == b.key) {
      return !values_wrap && a.value < b.value;
    }
    return job.problem.descending() ? b.key < a.key : a.key < b.key;
  };
  const std::vector<Item> output = items_of(job.work);
  std::vector<std::array<Item, 2>> ends(count_ranks());
  const std::array<Item, 2> mine{output.front(), output.back()};
  MPI_Allgather(&mine, sizeof(mine), MPI_BYTE, ends.data(), sizeof(mine), MPI_BYTE, MPI_COMM_WORLD);
  const bool in_order = std::is_sorted(output.begin(), output.end(), before) &&
                        (job.problem.rank == 0 || !before(mine[0], ends[job.problem.rank - 1][1]));
  std::array<std::uint64_t, 2> faults{in_order ? 0U : 1U,
                                      checksum(output) - checksum(items_of(job.input))};
  MPI_Allreduce(MPI_IN_PLACE, faults.data(), 2, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  return faults[0] == 0 && faults[1] == 0;
}

/// All ranks start together.
template <class Run>
double microseconds_of(const Job& job, const Run& run) {
  restore(job, false);
  job.device->space().fence();
  MPI_Barrier(MPI_COMM_WORLD);
  const Kokkos::Timer timer;
  run();
  job.device->space().fence();
  return 1e6 * timer.seconds();
}

/// Each figure is the median over samples of the greatest over ranks.
Figures measure_figures(const Job& job, const Call& local, const CallAcrossRanks& across) {
  std::vector<Figures> all;
  for (int sample = -1; sample < samples; ++sample) {
    ordo::mpi::Report report;
    const double local_us = microseconds_of(job, local.queue);
    const double total_us = microseconds_of(job, [&] { report = across(); });
    Figures figures{total_us,
                    local_us,
                    1e6 * report.setup_seconds,
                    1e6 * report.sort_seconds,
                    1e6 * report.split_seconds,
                    1e6 * report.exchange_seconds,
                    1e6 * report.merge_seconds,
                    static_cast<double>(report.rounds),
                    static_cast<double>(report.split_bytes),
                    static_cast<double>(report.sent_bytes)};
    MPI_Allreduce(MPI_IN_PLACE, figures.data(), figures.size(), MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
    if (sample >= 0) {
      all.push_back(figures);
    }
  }
  Figures medians{};
  for (std::size_t i = 0; i < medians.size(); ++i) {
    std::sort(all.begin(), all.end(),
              [&](const Figures& a, const Figures& b) { return a[i] < b[i]; });
    medians[i] = all[samples / 2][i];
  }
  return medians;
}

bool run_case(Device& device, Problem problem, bool gpu_aware, std::ostream& out,
              benchmark::State& state) {
  problem.rank = MpiSession::rank();
  const Job job = job_for(device, problem, generate_input(device, problem));
  if (problem.has_values()) {
    number_values(job);
  }
  const Call local = prepare(parse_contenders("ordo").front(), job).front();
  const auto [figures, right] = visit_key(problem.key, [&](auto zero) {
    const Figures measured =
        measure_figures(job, local, prepare_across_ranks<decltype(zero)>(job, gpu_aware));
    return std::pair{measured, is_right<decltype(zero)>(job)};
  });
  out << std::left << std::setw(34) << short_name(problem) << std::right << std::fixed;
  if (!right) {
    out << " FAILED: wrong output" << std::endl;
    state.SkipWithError("failed: wrong output");
    return false;
  }
  while (state.KeepRunning()) {
    state.SetIterationTime(figures[0] * 1e-6);
  }
  state.counters["ranks"] = count_ranks();
  state.counters["keys"] = static_cast<double>(problem.count());
  for (std::size_t i = 0; i < figures.size(); ++i) {
    state.counters[figure_names[i]] = figures[i];
    out << std::setw(12) << std::setprecision(0) << figures[i];
  }
  out << std::setw(12) << std::setprecision(2) << figures[0] / figures[1] << std::endl;
  return true;
}

}  // namespace

MpiSession::MpiSession() { MPI_Init(nullptr, nullptr); }

// A rank that fails alone must not leave the others waiting.
MpiSession::~MpiSession() {
  if (std::uncaught_exceptions() == 0) {
    MPI_Finalize();
  }
}

int MpiSession::rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

bool run_across_ranks(Device& device, const Suite& suite, bool gpu_aware, std::ostream& out) {
  bool all_right = true;
  for (const Case& each : suite.cases) {
    const Problem& problem = each.problem;
    const bool sorts =
        problem.operation == Operation::sort || problem.operation == Operation::by_key;
    if (!sorts || !problem.is_array() || (problem.file && problem.file->has_nan)) {
      throw std::invalid_argument(
          short_name(problem) +
          ": --mpi takes only sort and by_key, shapes 1xLENGTH, and keys without NaNs");
    }
    const auto run = [&](benchmark::State& state) {
      all_right = run_case(device, problem, gpu_aware, out, state) && all_right;
    };
    benchmark::RegisterBenchmark(("mpi/" + full_name(problem) + "/ordo").c_str(), run)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  out << '\n'
      << std::left << std::setw(34) << "on each of " + std::to_string(count_ranks()) + " ranks"
      << std::right;
  for (const char* name : figure_names) {
    out << std::setw(12) << name;
  }
  out << std::setw(12) << "total/local" << std::endl;
  run_registered();
  return all_right;
}

}  // namespace ordo_bench
