#include <benchmark/benchmark.h>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "cases/options.hpp"
#include "device/device.hpp"
#include "run/runner.hpp"

namespace {

// Raise this when a field of the JSON goes away or changes its meaning.
constexpr int json_format = 1;

constexpr int wrong_output = 1;
constexpr int bad_input = 2;

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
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
  const auto suites = ordo_bench::parse_options(arguments);
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) {
    if (const std::string left = argv[i]; left.rfind("--benchmark_", 0) == 0) {
      throw std::invalid_argument("Google Benchmark does not know '" + left + "'");
    }
  }

  const Kokkos::ScopeGuard kokkos(argc, argv);
  ordo_bench::Device device;
  const std::string device_name = device.stream().device_name();
  benchmark::AddCustomContext("ordo_bench_format", std::to_string(json_format));
  benchmark::AddCustomContext("ordo_version", ORDO_BENCH_ORDO_VERSION);
  benchmark::AddCustomContext("kokkos_version", kokkos_version());
  benchmark::AddCustomContext("back_end", ordo_bench::ExecutionSpace::name());
  benchmark::AddCustomContext("device", device_name);
  std::cout << "Ordo " << ORDO_BENCH_ORDO_VERSION << ", Kokkos " << kokkos_version() << ", "
            << device_name << std::endl;

  const bool all_right = ordo_bench::run_suites(device, suites, std::cout);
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
