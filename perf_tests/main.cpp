#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iostream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "calls/suite.hpp"
#include "cases/options.hpp"
#include "device/device.hpp"
#include "plain/suite.hpp"
#include "run/ranks.hpp"
#include "run/runner.hpp"
#include "run/tune.hpp"

namespace {

// Raise this when a field of the JSON goes away or changes its meaning.
constexpr int json_format = 1;

constexpr int wrong_output = 1;
constexpr int bad_input = 2;

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

std::string compiler() {
#if defined(__clang__)
  std::string name = "Clang " __clang_version__;
#else
  std::string name = "GCC " __VERSION__;
#endif
#if defined(__NVCC__)
  name = "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + "." +
         std::to_string(__CUDACC_VER_MINOR__) + " with " + name;
#endif
  return name;
}

void describe_run(const std::string& back_end, const std::string& device_name, std::ostream& out) {
  benchmark::AddCustomContext("ordo_bench_format", std::to_string(json_format));
  benchmark::AddCustomContext("ordo_version", ORDO_BENCH_ORDO_VERSION);
  benchmark::AddCustomContext("kokkos_version", kokkos_version());
  benchmark::AddCustomContext("compiler", compiler());
  benchmark::AddCustomContext("back_end", back_end);
  benchmark::AddCustomContext("device", device_name);
  out << "Ordo " << ORDO_BENCH_ORDO_VERSION << ", Kokkos " << kokkos_version() << ", " << compiler()
      << ", " << device_name << std::endl;
}

/// `run(tables, progress)` is one of the runners of suites.
template <class Run>
bool with_progress(const ordo_bench::Mode& mode, std::ostream& out, const Run& run) {
  if (!mode.shows_progress) {
    return run(out, nullptr);
  }
  std::ostringstream tables;
  const bool all_right = run(tables, &std::cerr);
  out << tables.str();
  return all_right;
}

bool run_mode(const ordo_bench::Mode& mode, const std::vector<ordo_bench::Suite>& suites,
              std::ostream& out) {
  if (mode.plain) {
    describe_run(Kokkos::DefaultHostExecutionSpace::name(), ordo_bench::host_name(), out);
    return with_progress(mode, out, [&](std::ostream& tables, std::ostream* progress) {
      return ordo_bench::plain::run_suite(*mode.plain, tables, progress);
    });
  }
  ordo_bench::Device device;
  describe_run(ordo_bench::ExecutionSpace::name(), device.stream().device_name(), out);
  if (!mode.tuning_file.empty()) {
    ordo_bench::tune(device, mode.tuning_file, out);
    return true;
  }
#if ORDO_BENCH_HAS_CALLS
  if (mode.calls) {
    return with_progress(mode, out, [&](std::ostream& tables, std::ostream* progress) {
      return ordo_bench::calls::run_suite(device, *mode.calls, tables, progress);
    });
  }
#endif
#if ORDO_BENCH_HAS_MPI
  if (mode.across_ranks) {
    return ordo_bench::run_across_ranks(device, suites.front(), mode.gpu_aware, out);
  }
#endif
  return with_progress(mode, out, [&](std::ostream& tables, std::ostream* progress) {
    return ordo_bench::run_suites(device, suites, tables, progress);
  });
}

int run(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto asks_for_help = [](const std::string& argument) {
    return argument == "--help" || argument == "-h";
  };
  if (std::any_of(arguments.begin(), arguments.end(), asks_for_help)) {
    std::cout << ordo_bench::usage;
    return 0;
  }
  const ordo_bench::Mode mode = ordo_bench::parse_mode(arguments);
  const auto suites = ordo_bench::parse_options(arguments);
#if !ORDO_BENCH_HAS_CALLS
  if (mode.calls) {
    throw std::invalid_argument("--suite=calls needs a build for CUDA 12.8 or later");
  }
#endif

  bool reports = true;
#if ORDO_BENCH_HAS_MPI
  std::optional<ordo_bench::MpiSession> mpi;
  if (mode.across_ranks) {
    mpi.emplace();
    reports = ordo_bench::MpiSession::rank() == 0;
  }
#else
  if (mode.across_ranks) {
    throw std::invalid_argument("--mpi needs a build with ORDO_ENABLE_MPI");
  }
#endif
  if (!reports) {
    const auto names_output = [](const std::string& flag) {
      return flag.rfind("--benchmark_out", 0) == 0;
    };
    argc = static_cast<int>(std::remove_if(argv + 1, argv + argc, names_output) - argv);
  }
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    if (const std::string left = argv[i]; left.rfind("--benchmark_", 0) == 0) {
      throw std::invalid_argument("Google Benchmark does not know '" + left + "'");
    }
  }

  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::ostringstream unread;
  const bool all_right = run_mode(mode, suites, reports ? std::cout : unread);
  benchmark::Shutdown();
  return all_right ? 0 : wrong_output;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "ordo_bench: " << error.what() << '\n';
    return bad_input;
  }
}
