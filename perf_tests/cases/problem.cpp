#include "cases/problem.hpp"

#include <limits>

#include "cases/text.hpp"

namespace ordo_bench {
namespace {

std::string shape_name(const Shape& shape) {
  return std::to_string(shape.rows) + "x" + std::to_string(shape.length);
}

std::string distribution_name(const Problem& problem) {
  return problem.file ? problem.file->name : name_in(distribution_names, problem.distribution);
}

}  // namespace

Shape parse_shape(const std::string& text) {
  // Indices are 32-bit, and no count of bytes may overflow.
  constexpr std::int64_t longest_row = std::numeric_limits<std::int32_t>::max();
  constexpr std::int64_t most_keys = std::int64_t{1} << 48;

  const auto extents = split(text, 'x');
  if (extents.size() != 2) {
    throw std::invalid_argument("the shape '" + text + "' is not ROWSxLENGTH, such as 512x4096");
  }
  const auto length = parse_integer(extents[1], "the row length of " + text, 1, longest_row);
  return {parse_integer(extents[0], "the row count of " + text, 1, most_keys / length), length};
}

std::string full_name(const Problem& problem) {
  return name_in(operation_names, problem.operation) + "/" + name_in(key_type_names, problem.key) +
         "/" + shape_name(problem.shape) + "/" + distribution_name(problem) + "/" +
         name_in(layout_names, problem.layout) + "/" + name_in(direction_names, problem.direction);
}

std::string short_name(const Problem& problem) {
  std::string name = name_in(operation_names, problem.operation) + " " +
                     name_in(key_type_names, problem.key) + " " + shape_name(problem.shape);
  if (problem.distribution != Distribution::random) {
    name += " " + distribution_name(problem);
  }
  if (problem.layout != Layout::right) {
    name += " " + name_in(layout_names, problem.layout);
  }
  if (problem.descending()) {
    name += " " + name_in(direction_names, problem.direction);
  }
  return name;
}

}  // namespace ordo_bench
