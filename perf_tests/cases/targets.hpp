// The times that Ordo must reach on an H100 80GB HBM3, by the method of docs/benchmark.md.
#pragma once

#include <array>

#include "cases/problem.hpp"

namespace ordo_bench {

struct Target {
  Operation operation;
  Shape shape;
  double microseconds;
};

/// For standard normal floats in LayoutRight, with the automatic policy.
inline constexpr std::array<Target, 24> row_targets{{
    {Operation::sort, {2097152, 8}, 56},      {Operation::sort, {524288, 32}, 56},
    {Operation::sort, {131072, 128}, 62},     {Operation::sort, {65536, 256}, 75},
    {Operation::sort, {16384, 1024}, 115},    {Operation::sort, {4096, 4096}, 135},
    {Operation::sort, {512, 65536}, 520},     {Operation::argsort, {2097152, 8}, 65},
    {Operation::argsort, {524288, 32}, 70},   {Operation::argsort, {131072, 128}, 105},
    {Operation::argsort, {65536, 256}, 125},  {Operation::argsort, {16384, 1024}, 125},
    {Operation::argsort, {16384, 1025}, 150}, {Operation::argsort, {4096, 4096}, 140},
    {Operation::argsort, {512, 2048}, 17},    {Operation::argsort, {512, 4096}, 27},
    {Operation::argsort, {512, 8192}, 95},    {Operation::argsort, {512, 16384}, 200},
    {Operation::argsort, {512, 32768}, 370},  {Operation::argsort, {512, 65536}, 660},
    {Operation::argsort, {1, 151936}, 37},    {Operation::argsort, {8, 151936}, 56},
    {Operation::argsort, {64, 151936}, 225},  {Operation::argsort, {16, 1048576}, 480},
}};

struct TopTarget {
  std::int64_t k;
  Shape shape;
  double microseconds;
};

/// For the greatest of standard normal floats in LayoutRight.
inline constexpr std::array<TopTarget, 8> top_targets{{
    {8, {131072, 128}, 70},
    {8, {65536, 256}, 70},
    {50, {16384, 1024}, 90},
    {50, {512, 65536}, 95},
    {50, {1, 151936}, 18},
    {50, {8, 151936}, 20},
    {50, {64, 151936}, 40},
    {50, {1, 4000000}, 30},
}};

struct ArrayTarget {
  Operation operation;
  KeyType key;
  std::int64_t length;
  double microseconds;
};

/// For standard normal floats and uniform integers.
inline constexpr std::array<ArrayTarget, 18> array_targets{{
    {Operation::by_key, KeyType::f32, 5000, 20},
    {Operation::by_key, KeyType::f32, 10000, 28},
    {Operation::by_key, KeyType::f32, 25000, 30},
    {Operation::by_key, KeyType::f32, 50000, 32},
    {Operation::by_key, KeyType::f32, 100000, 35},
    {Operation::by_key, KeyType::f32, 500000, 48},
    {Operation::sort, KeyType::u32, 4000000, 130},
    {Operation::sort, KeyType::f32, 4000000, 130},
    {Operation::sort, KeyType::u64, 4000000, 210},
    {Operation::sort, KeyType::f64, 4000000, 210},
    {Operation::by_key, KeyType::u32, 4000000, 195},
    {Operation::by_key, KeyType::u64, 4000000, 300},
    {Operation::sort, KeyType::u32, 67108864, 1490},
    {Operation::sort, KeyType::f32, 67108864, 1450},
    {Operation::sort, KeyType::u64, 67108864, 2700},
    {Operation::by_key, KeyType::u64, 67108864, 4200},
    {Operation::sort, KeyType::u32, 268435456, 5800},
    {Operation::sort, KeyType::u64, 268435456, 11000},
}};

struct RaggedTarget {
  Operation operation;
  Lengths lengths;
  double microseconds;
};

/// For 2^24 keys of 32 bits, each uniform below the number of segments.
inline constexpr std::array<RaggedTarget, 4> ragged_targets{{
    {Operation::sort, Lengths::stencil, 120},
    {Operation::by_key, Lengths::stencil, 320},
    {Operation::sort, Lengths::power, 500},
    {Operation::by_key, Lengths::power, 850},
}};

}  // namespace ordo_bench
