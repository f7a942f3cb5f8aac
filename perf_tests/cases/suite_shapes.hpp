// The shapes that several suites share.
#pragma once

#include <array>

#include "cases/problem.hpp"

namespace ordo_bench {

struct RowShape {
  Operation operation;
  Shape shape;
};

inline constexpr std::array<RowShape, 24> row_shapes{{
    {Operation::sort, {2097152, 8}},     {Operation::sort, {524288, 32}},
    {Operation::sort, {131072, 128}},    {Operation::sort, {65536, 256}},
    {Operation::sort, {16384, 1024}},    {Operation::sort, {4096, 4096}},
    {Operation::sort, {512, 65536}},     {Operation::argsort, {2097152, 8}},
    {Operation::argsort, {524288, 32}},  {Operation::argsort, {131072, 128}},
    {Operation::argsort, {65536, 256}},  {Operation::argsort, {16384, 1024}},
    {Operation::argsort, {16384, 1025}}, {Operation::argsort, {4096, 4096}},
    {Operation::argsort, {512, 2048}},   {Operation::argsort, {512, 4096}},
    {Operation::argsort, {512, 8192}},   {Operation::argsort, {512, 16384}},
    {Operation::argsort, {512, 32768}},  {Operation::argsort, {512, 65536}},
    {Operation::argsort, {1, 151936}},   {Operation::argsort, {8, 151936}},
    {Operation::argsort, {64, 151936}},  {Operation::argsort, {16, 1048576}},
}};

struct TopShape {
  std::int64_t k;
  Shape shape;
};

inline constexpr std::array<TopShape, 8> top_shapes{{
    {8, {131072, 128}},
    {8, {65536, 256}},
    {50, {16384, 1024}},
    {50, {512, 65536}},
    {50, {1, 151936}},
    {50, {8, 151936}},
    {50, {64, 151936}},
    {50, {1, 4000000}},
}};

// Of nearest neighbours, sparse attention and searches.
inline constexpr std::array<TopShape, 20> more_top_shapes{{
    {32, {4096, 4096}},      {512, {4096, 4096}},       {2048, {4096, 4096}},
    {64, {2048, 8192}},      {21, {10000, 10000}},      {512, {4, 8192}},
    {2048, {64, 8192}},      {512, {4, 65536}},         {2048, {64, 65536}},
    {2048, {512, 16384}},    {2048, {512, 65536}},      {2048, {1, 151936}},
    {2048, {8, 151936}},     {2048, {64, 151936}},      {1024, {256, 151936}},
    {2048, {1, 4000000}},    {100000, {1, 4000000}},    {1000, {1, 100000000}},
    {10000, {1, 100000000}}, {1000000, {1, 100000000}},
}};

struct ArrayShape {
  Operation operation;
  KeyType key;
  std::int64_t length;
};

inline constexpr std::array<ArrayShape, 18> array_shapes{{
    {Operation::by_key, KeyType::f32, 5000},
    {Operation::by_key, KeyType::f32, 10000},
    {Operation::by_key, KeyType::f32, 25000},
    {Operation::by_key, KeyType::f32, 50000},
    {Operation::by_key, KeyType::f32, 100000},
    {Operation::by_key, KeyType::f32, 500000},
    {Operation::sort, KeyType::u32, 4000000},
    {Operation::sort, KeyType::f32, 4000000},
    {Operation::sort, KeyType::u64, 4000000},
    {Operation::sort, KeyType::f64, 4000000},
    {Operation::by_key, KeyType::u32, 4000000},
    {Operation::by_key, KeyType::u64, 4000000},
    {Operation::sort, KeyType::u32, 67108864},
    {Operation::sort, KeyType::f32, 67108864},
    {Operation::sort, KeyType::u64, 67108864},
    {Operation::by_key, KeyType::u64, 67108864},
    {Operation::sort, KeyType::u32, 268435456},
    {Operation::sort, KeyType::u64, 268435456},
}};

struct RaggedShape {
  Operation operation;
  Lengths lengths;
};

inline constexpr std::array<RaggedShape, 4> ragged_shapes{{
    {Operation::sort, Lengths::stencil},
    {Operation::by_key, Lengths::stencil},
    {Operation::sort, Lengths::power},
    {Operation::by_key, Lengths::power},
}};

}  // namespace ordo_bench
