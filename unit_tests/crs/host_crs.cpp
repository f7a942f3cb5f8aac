#include "crs/host_crs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "keys/matrix_market.hpp"
#include "support/sum_order.hpp"

namespace ordo::test {
namespace {

template <class Item>
testing::AssertionResult same_items(const char* name, const std::vector<Item>& found,
                                    const std::vector<Item>& expected) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure()
           << name << " is " << found.size() << " long, but should be " << expected.size();
  }
  const auto [one, other] = std::mismatch(found.begin(), found.end(), expected.begin());
  if (one == found.end()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << name << "(" << one - found.begin() << ") is " << *one << ", but should be " << *other;
}

// Lets reorder(first, last) permute the positions of each row.
template <class Reorder>
HostCrs reordered(const HostCrs& matrix, const Reorder& reorder) {
  std::vector<std::size_t> order(matrix.entries.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  for (std::size_t row = 1; row < matrix.row_map.size(); ++row)
    reorder(order.data() + matrix.row_map[row - 1], order.data() + matrix.row_map[row]);
  HostCrs result{matrix.row_map, {}, {}};
  for (const std::size_t i : order) {
    result.entries.push_back(matrix.entries[i]);
    result.values.push_back(matrix.values[i]);
  }
  return result;
}

}  // namespace

testing::AssertionResult same(const HostCrs& found, const HostCrs& expected) {
  auto result = same_items("row_map", found.row_map, expected.row_map);
  if (result) result = same_items("entries", found.entries, expected.entries);
  if (result) result = same_items("values", found.values, expected.values);
  return result;
}

HostCrs graph_of(HostCrs matrix) {
  matrix.values.clear();
  return matrix;
}

HostCrs sorted(const HostCrs& matrix) {
  return reordered(matrix, [&](std::size_t* first, std::size_t* last) {
    std::stable_sort(first, last, [&](std::size_t a, std::size_t b) {
      return matrix.entries[a] < matrix.entries[b];
    });
  });
}

HostCrs merged(const HostCrs& matrix) {
  HostCrs result;
  if (!matrix.row_map.empty()) result.row_map.push_back(0);
  for (std::size_t row = 1; row < matrix.row_map.size(); ++row) {
    std::map<int, std::vector<double>> runs;
    for (std::size_t i = matrix.row_map[row - 1]; i < matrix.row_map[row]; ++i)
      runs[matrix.entries[i]].push_back(matrix.values[i]);
    std::size_t first = matrix.row_map[row - 1];
    for (const auto& [column, terms] : runs) {
      result.entries.push_back(column);
      result.values.push_back(sum_of_run(terms.data(), terms.size(), first, 1024));
      first += terms.size();
    }
    result.row_map.push_back(result.entries.size());
  }
  return result;
}

HostCrs random_matrix(const std::vector<std::size_t>& row_lengths, int columns) {
  std::mt19937 random(1);
  std::uniform_int_distribution<int> column(0, columns - 1);
  std::uniform_int_distribution<int> exponent(-20, 20);
  std::normal_distribution<double> normal;
  HostCrs matrix{{0}, {}, {}};
  for (const std::size_t length : row_lengths) {
    for (std::size_t i = 0; i < length; ++i) {
      matrix.entries.push_back(column(random));
      const double mantissa = normal(random);
      matrix.values.push_back(std::ldexp(mantissa, exponent(random)));
    }
    matrix.row_map.push_back(matrix.entries.size());
  }
  return matrix;
}

HostCrs read_matrix(const std::string& path) {
  const ordo_bench::SparsePattern pattern = ordo_bench::read_matrix_market(path);
  std::vector<std::vector<int>> rows(pattern.rows);
  for (const auto& entry : pattern.entries) rows[entry.row].push_back(entry.column);
  HostCrs matrix{{0}, {}, {}};
  for (const std::vector<int>& row : rows) {
    matrix.entries.insert(matrix.entries.end(), row.begin(), row.end());
    matrix.row_map.push_back(matrix.entries.size());
  }
  matrix.values.resize(matrix.entries.size());
  std::iota(matrix.values.begin(), matrix.values.end(), 1.0);
  return matrix;
}

HostCrs shuffled(const HostCrs& matrix) {
  std::mt19937 random(2);
  return reordered(
      matrix, [&](std::size_t* first, std::size_t* last) { std::shuffle(first, last, random); });
}

HostCrs with_pairs(const HostCrs& matrix) {
  HostCrs result{{0}, {}, {}};
  for (std::size_t row = 1; row < matrix.row_map.size(); ++row) {
    for (std::size_t i = matrix.row_map[row - 1]; i < matrix.row_map[row]; ++i) {
      for (int copy = 0; copy < (i % 3 == 0 ? 2 : 1); ++copy) {
        result.entries.push_back(matrix.entries[i]);
        result.values.push_back(matrix.values[i] / (1 + 6 * copy));
      }
    }
    result.row_map.push_back(result.entries.size());
  }
  return result;
}

std::vector<Sample> samples() {
  const HostCrs mixed = random_matrix({0, 5, 0, 0, 1, 2, 33, 129, 7, 1000, 7000, 3, 0}, 300);
  HostCrs inner = random_matrix({4, 9, 0, 40, 6}, 2);
  inner.row_map = {4, 13, 13, 53};
  return {{"no row map", {}},
          {"no rows", {{0}, {}, {}}},
          {"no rows, but entries", {{1}, {3, 2}, {1, 2}}},
          {"no entries", random_matrix({0, 0, 0}, 1)},
          {"one entry", random_matrix({0, 1, 0}, 9)},
          {"mixed rows", mixed},
          {"no duplicates", shuffled(merged(mixed))},
          {"one column in every row", random_matrix({1, 3, 0, 1, 50, 2}, 1)},
          {"negative columns", {{0, 5}, {2, -1, 0, -7, -1}, {1, 2, 3, 4, 5}}},
          {"entries outside the rows", inner},
          {"no duplicates, but entries outside the rows", {{1, 3}, {4, 5, 4, 5}, {1, 2, 3, 4}}}};
}

}  // namespace ordo::test
