// What is to be sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "cases/names.hpp"
#include "keys/key_file.hpp"
#include "keys/key_type.hpp"

namespace ordo_bench {

enum class Operation { sort, argsort, by_key };
enum class Layout { right, left };
enum class Direction { ascending, descending };
enum class Distribution {
  random,
  masked,
  bfloat16,
  softmax,
  equal,
  distinct16,
  zipf,
  sorted,
  reversed,
  outlier,
  morton,
  file
};

inline constexpr Names<Operation, 3> operation_names{
    {{"sort", Operation::sort}, {"argsort", Operation::argsort}, {"by_key", Operation::by_key}}};
inline constexpr Names<KeyType, 4> key_type_names{
    {{"f32", KeyType::f32}, {"f64", KeyType::f64}, {"u32", KeyType::u32}, {"u64", KeyType::u64}}};
inline constexpr Names<Layout, 2> layout_names{{{"right", Layout::right}, {"left", Layout::left}}};
inline constexpr Names<Direction, 2> direction_names{
    {{"ascending", Direction::ascending}, {"descending", Direction::descending}}};
inline constexpr Names<Distribution, 11> distribution_names{{
    {"random", Distribution::random},
    {"masked", Distribution::masked},
    {"bfloat16", Distribution::bfloat16},
    {"softmax", Distribution::softmax},
    {"equal", Distribution::equal},
    {"distinct16", Distribution::distinct16},
    {"zipf", Distribution::zipf},
    {"sorted", Distribution::sorted},
    {"reversed", Distribution::reversed},
    {"outlier", Distribution::outlier},
    {"morton", Distribution::morton},
}};

struct Shape {
  std::int64_t rows = 0;
  std::int64_t length = 0;
};

/// Reads ROWSxLENGTH.
Shape parse_shape(const std::string& text);

struct Problem {
  Operation operation = Operation::argsort;
  KeyType key = KeyType::f32;
  Shape shape;
  Distribution distribution = Distribution::random;
  std::shared_ptr<const KeyFile> file;  ///< set for Distribution::file, and of type `key`
  Layout layout = Layout::right;
  Direction direction = Direction::ascending;

  [[nodiscard]] std::int64_t count() const { return shape.rows * shape.length; }
  [[nodiscard]] std::size_t key_bytes() const {
    return static_cast<std::size_t>(count()) * size_of(key);
  }
  [[nodiscard]] std::size_t value_bytes() const {
    return static_cast<std::size_t>(count()) * sizeof(std::int32_t);
  }
  [[nodiscard]] bool has_values() const { return operation != Operation::sort; }
  [[nodiscard]] bool descending() const { return direction == Direction::descending; }
  [[nodiscard]] bool contiguous_rows() const { return layout == Layout::right || shape.rows == 1; }
};

/// operation/key/shape/distribution/layout/direction
std::string full_name(const Problem& problem);

/// The same without the parts that have their default.
std::string short_name(const Problem& problem);

}  // namespace ordo_bench
