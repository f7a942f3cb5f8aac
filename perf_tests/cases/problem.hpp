// What is to be sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "cases/names.hpp"
#include "cases/segments.hpp"
#include "keys/key_file.hpp"
#include "keys/key_type.hpp"

namespace ordo_bench {

enum class Operation { sort, argsort, by_key, scatter, top_k, bin };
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
  indices,
  bits16,
  nearly_sorted,
  rectified,
  distances,
  drifted,
  file
};

inline constexpr Names<Operation, 6> operation_names{{{"sort", Operation::sort},
                                                      {"argsort", Operation::argsort},
                                                      {"by_key", Operation::by_key},
                                                      {"scatter", Operation::scatter},
                                                      {"topK", Operation::top_k},
                                                      {"bin", Operation::bin}}};
inline constexpr Names<KeyType, 4> key_type_names{
    {{"f32", KeyType::f32}, {"f64", KeyType::f64}, {"u32", KeyType::u32}, {"u64", KeyType::u64}}};
inline constexpr Names<Layout, 2> layout_names{{{"right", Layout::right}, {"left", Layout::left}}};
inline constexpr Names<Direction, 2> direction_names{
    {{"ascending", Direction::ascending}, {"descending", Direction::descending}}};
inline constexpr Names<Distribution, 17> distribution_names{{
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
    {"indices", Distribution::indices},
    {"bits16", Distribution::bits16},
    {"nearly_sorted", Distribution::nearly_sorted},
    {"rectified", Distribution::rectified},
    {"distances", Distribution::distances},
    {"drifted", Distribution::drifted},
}};

/// The keys of Operation::bin are cell ids, below this.
inline constexpr std::int32_t cell_count = 64 * 64 * 64;

struct Shape {
  std::int64_t rows = 0;
  std::int64_t length = 0;
};

struct Problem {
  Operation operation = Operation::argsort;
  std::int64_t k = 0;  ///< of a top-k
  KeyType key = KeyType::f32;
  Shape shape;
  std::shared_ptr<const Segments> segments;  ///< if set, they divide the shape's one row
  Distribution distribution = Distribution::random;
  std::shared_ptr<const KeyFile> file;  ///< set for Distribution::file, and of type `key`
  Layout layout = Layout::right;
  Direction direction = Direction::ascending;
  int rank = 0;  ///< each rank has keys of its own

  [[nodiscard]] std::int64_t count() const { return shape.rows * shape.length; }
  [[nodiscard]] std::size_t key_bytes() const {
    return static_cast<std::size_t>(count()) * size_of(key);
  }
  /// The values of a top-k are its indices and then its keys. Those of Operation::bin are
  /// Particles.
  [[nodiscard]] std::size_t value_bytes() const;
  [[nodiscard]] int key_bits() const {
    return segments ? ragged_key_bits : static_cast<int>(8 * size_of(key));
  }
  [[nodiscard]] bool has_values() const { return operation != Operation::sort; }
  [[nodiscard]] bool has_double_values() const {
    return segments && operation == Operation::by_key;
  }
  /// Whether the keys name places: the items of a scatter, or cells.
  [[nodiscard]] bool takes_indices() const {
    return operation == Operation::scatter || operation == Operation::bin;
  }
  [[nodiscard]] bool is_array() const { return shape.rows == 1 && !segments; }
  [[nodiscard]] bool descending() const { return direction == Direction::descending; }
  [[nodiscard]] bool contiguous_rows() const { return layout == Layout::right || shape.rows == 1; }

  /// How many rows or segments there are, and the length of the longest.
  [[nodiscard]] Shape bounds() const {
    return segments ? Shape{segments->count(), segments->longest} : shape;
  }
};

/// Reads the name of an operation, or "top" and k. Sets the direction that is usual for it.
void set_operation(Problem& problem, const std::string& text);

/// Takes the keys, and their type, from a file.
void set_keys(Problem& problem, KeyFile file);

/// Gives the problem ragged rows. Lengths::matrix needs its file to be a matrix.
void set_segments(Problem& problem, Lengths lengths, std::int64_t keys);

/// Reads ROWSxLENGTH, or the name of some Lengths and an optional :KEYS.
void set_shape(Problem& problem, const std::string& text);

/// Throws if the benchmark has no call for this combination.
void require_supported(const Problem& problem);

/// operation/key/shape/distribution/layout/direction
std::string full_name(const Problem& problem);

/// The same without the parts that have their default.
std::string short_name(const Problem& problem);

}  // namespace ordo_bench
