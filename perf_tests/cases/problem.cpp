#include "cases/problem.hpp"

#include <limits>
#include <utility>

#include "cases/text.hpp"
#include "keys/particles.hpp"

namespace ordo_bench {
namespace {

// Indices and offsets are 32-bit, and no count of bytes may overflow.
constexpr std::int64_t longest_row = std::numeric_limits<std::int32_t>::max();
constexpr std::int64_t most_keys = std::int64_t{1} << 48;

std::string operation_name(const Problem& problem) {
  return problem.operation == Operation::top_k ? "top" + std::to_string(problem.k)
                                               : name_in(operation_names, problem.operation);
}

Direction usual_direction(Operation operation) {
  return operation == Operation::top_k ? Direction::descending : Direction::ascending;
}

std::string shape_name(const Problem& problem) {
  return problem.segments
             ? problem.segments->name
             : std::to_string(problem.shape.rows) + "x" + std::to_string(problem.shape.length);
}

std::string distribution_name(const Problem& problem) {
  return problem.file ? problem.file->name : name_in(distribution_names, problem.distribution);
}

Shape parse_rectangle(const std::string& text) {
  const auto extents = split(text, 'x');
  if (extents.size() != 2) {
    throw std::invalid_argument("the shape '" + text +
                                "' is not ROWSxLENGTH, such as 512x4096, or one of " +
                                list_names(lengths_names) + " with an optional :KEYS");
  }
  const auto length = parse_integer(extents[1], "the row length of " + text, 1, longest_row);
  return {parse_integer(extents[0], "the row count of " + text, 1, most_keys / length), length};
}

}  // namespace

std::size_t Problem::value_bytes() const {
  if (operation == Operation::top_k) {
    return static_cast<std::size_t>(shape.rows * k) * (sizeof(std::int32_t) + size_of(key));
  }
  if (operation == Operation::bin) {
    return Particles::bytes(count());
  }
  return static_cast<std::size_t>(count()) *
         (has_double_values() ? sizeof(double) : sizeof(std::int32_t));
}

void set_operation(Problem& problem, const std::string& text) {
  if (starts_with(text, "top")) {
    problem.operation = Operation::top_k;
    problem.k = parse_integer(text.substr(3), "the k of " + text, 1, longest_row);
  } else {
    problem.operation = parse_name(operation_names, text, "operation");
  }
  problem.direction = usual_direction(problem.operation);
}

void set_keys(Problem& problem, KeyFile file) {
  problem.distribution = Distribution::file;
  problem.key = file.key;
  problem.file = std::make_shared<const KeyFile>(std::move(file));
}

void set_segments(Problem& problem, Lengths lengths, std::int64_t keys) {
  const std::vector<std::int32_t> none;
  const auto& matrix_lengths = problem.file ? problem.file->matrix_lengths : none;
  if (lengths == Lengths::matrix && matrix_lengths.empty()) {
    throw std::invalid_argument("the shape 'matrix' needs a .mtx file as its distribution");
  }
  problem.shape = {1, keys};
  problem.segments = std::make_shared<const Segments>(make_segments(lengths, keys, matrix_lengths));
}

void set_shape(Problem& problem, const std::string& text) {
  const std::size_t colon = text.find(':');
  for (const auto& entry : lengths_names) {
    if (text.substr(0, colon) == entry.name) {
      const std::int64_t keys =
          colon == std::string::npos
              ? usual_ragged_keys
              : parse_integer(text.substr(colon + 1), "the key count of " + text, 1, longest_row);
      set_segments(problem, entry.value, keys);
      return;
    }
  }
  problem.shape = parse_rectangle(text);
  problem.segments = nullptr;
}

void require_supported(const Problem& problem) {
  if (problem.segments && problem.key != KeyType::u32) {
    throw std::invalid_argument(short_name(problem) + ": ragged shapes take only u32 keys");
  }
  if (problem.operation == Operation::top_k &&
      (problem.segments || size_of(problem.key) != 4 || problem.k > problem.shape.length)) {
    throw std::invalid_argument(
        short_name(problem) +
        ": top-k takes only f32 or u32 keys, and shapes ROWSxLENGTH with a length of at least k");
  }
  if (problem.takes_indices() &&
      (!problem.is_array() || problem.key != KeyType::u32 || problem.descending())) {
    throw std::invalid_argument(short_name(problem) + ": " + operation_name(problem) +
                                " takes only u32 keys, shapes 1xLENGTH and no direction");
  }
}

std::string full_name(const Problem& problem) {
  return operation_name(problem) + "/" + name_in(key_type_names, problem.key) + "/" +
         shape_name(problem) + "/" + distribution_name(problem) + "/" +
         name_in(layout_names, problem.layout) + "/" + name_in(direction_names, problem.direction);
}

std::string short_name(const Problem& problem) {
  std::string name = operation_name(problem) + " " + name_in(key_type_names, problem.key) + " " +
                     shape_name(problem);
  if (problem.distribution != Distribution::random) {
    name += " " + distribution_name(problem);
  }
  if (problem.layout != Layout::right) {
    name += " " + name_in(layout_names, problem.layout);
  }
  if (problem.direction != usual_direction(problem.operation)) {
    name += " " + name_in(direction_names, problem.direction);
  }
  return name;
}

}  // namespace ordo_bench
