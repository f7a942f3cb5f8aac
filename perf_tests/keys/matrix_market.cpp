#include "keys/matrix_market.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "cases/names.hpp"
#include "cases/text.hpp"
#include "keys/read_file.hpp"

namespace ordo_bench {
namespace {

// Offsets and columns are 32-bit, as the rivals' are.
constexpr std::int64_t most_items = std::numeric_limits<std::int32_t>::max();

enum class Symmetry { general, symmetric, skew };

constexpr Names<std::size_t, 4> numbers_in_field{
    {{"real", 1}, {"integer", 1}, {"complex", 2}, {"pattern", 0}}};
constexpr Names<Symmetry, 4> symmetry_names{{{"general", Symmetry::general},
                                             {"symmetric", Symmetry::symmetric},
                                             {"skew-symmetric", Symmetry::skew},
                                             {"hermitian", Symmetry::symmetric}}};

/// The lines that are not blank, as words.
class Lines {
 public:
  explicit Lines(std::istream& stream) : stream_(&stream) {}

  bool next() {
    words_.clear();
    while (words_.empty() && std::getline(*stream_, line_)) {
      ++number_;
      split_line();
    }
    if (stream_->bad()) {
      throw std::invalid_argument("reading beyond this line failed");
    }
    return !words_.empty();
  }

  bool next_after_comments() {
    while (next() && words_[0][0] == '%') {
    }
    return !words_.empty();
  }

  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  [[nodiscard]] std::int64_t number() const { return std::max<std::int64_t>(number_, 1); }

  void require_words(std::size_t count, const char* form) const {
    if (words_.size() != count) {
      if (line_.find_first_not_of(spaces, line_.find('\r')) != std::string::npos) {
        throw std::invalid_argument("lines end in CR alone, but must end in LF or CRLF");
      }
      throw std::invalid_argument("found " + std::to_string(words_.size()) +
                                  (words_.size() == 1 ? " word" : " words") + ", but expected " +
                                  std::to_string(count) + ": " + form);
    }
  }

 private:
  static constexpr const char* spaces = " \t\r\f\v";

  void split_line() {
    const std::size_t start = number_ == 1 && starts_with(line_, "\xef\xbb\xbf") ? 3 : 0;
    std::size_t first = line_.find_first_not_of(spaces, start);
    while (first != std::string::npos) {
      const std::size_t end = line_.find_first_of(spaces, first);
      words_.push_back(line_.substr(first, end - first));
      first = line_.find_first_not_of(spaces, end);
    }
  }

  std::istream* stream_;
  std::string line_;
  std::vector<std::string> words_;
  std::int64_t number_ = 0;
};

struct Banner {
  std::size_t numbers_in_value;
  Symmetry symmetry;
};

Banner read_banner(Lines& lines) {
  if (!lines.next()) {
    throw std::invalid_argument("the file is empty");
  }
  const auto word = [&](std::size_t i) { return lower_case(lines.words()[i]); };
  if (word(0) != "%%matrixmarket") {
    throw std::invalid_argument(
        "the file does not start with %%MatrixMarket; it must be uncompressed ASCII or UTF-8");
  }
  lines.require_words(5, "%%MatrixMarket matrix coordinate FIELD SYMMETRY");
  if (word(1) != "matrix" || word(2) != "coordinate") {
    throw std::invalid_argument("the file holds a '" + word(1) + " " + word(2) +
                                "', but only a sparse 'matrix coordinate' can be read");
  }
  return {parse_name(numbers_in_field, word(3), "field"),
          parse_name(symmetry_names, word(4), "symmetry")};
}

void require_number(const std::string& word) {
  // Fortran may write an exponent with a D.
  std::string text = lower_case(word);
  std::replace(text.begin(), text.end(), 'd', 'e');
  char* end = nullptr;
  static_cast<void>(std::strtod(text.c_str(), &end));
  if (end != text.c_str() + text.size()) {
    throw std::invalid_argument("the value '" + word + "' is not a number");
  }
}

SparsePattern::Entry read_entry(const Lines& lines, const Banner& banner,
                                const SparsePattern& matrix) {
  constexpr std::array<const char*, 3> forms{"ROW COLUMN", "ROW COLUMN VALUE",
                                             "ROW COLUMN REAL IMAGINARY"};
  lines.require_words(2 + banner.numbers_in_value, forms.at(banner.numbers_in_value));
  const auto& words = lines.words();
  const std::int64_t row = parse_integer(words[0], "the row", 1, matrix.rows);
  const std::int64_t column = parse_integer(words[1], "the column", 1, matrix.columns);
  std::for_each(words.begin() + 2, words.end(), require_number);
  if (banner.symmetry == Symmetry::skew && row == column) {
    throw std::invalid_argument("a skew-symmetric matrix has no entry on its diagonal");
  }
  return {static_cast<std::int32_t>(row - 1), static_cast<std::int32_t>(column - 1)};
}

void read_entries(Lines& lines, const Banner& banner, std::int64_t count, SparsePattern& matrix) {
  const std::string claim =
      std::to_string(count) + " entries that line " + std::to_string(lines.number()) + " declares";
  bool has_lower = false;
  bool has_upper = false;
  for (std::int64_t i = 0; i < count; ++i) {
    if (!lines.next_after_comments()) {
      throw std::invalid_argument("the file ends after " + std::to_string(i) + " of the " + claim);
    }
    const auto entry = read_entry(lines, banner, matrix);
    matrix.entries.push_back(entry);
    if (banner.symmetry != Symmetry::general && entry.row != entry.column) {
      (entry.row > entry.column ? has_lower : has_upper) = true;
      if (has_lower && has_upper) {
        throw std::invalid_argument(
            "there are entries on both sides of the diagonal, but only a general matrix lists "
            "both triangles");
      }
      matrix.entries.push_back({entry.column, entry.row});
    }
    if (static_cast<std::int64_t>(matrix.entries.size()) > most_items) {
      throw std::invalid_argument("the matrix has 2^31 entries or more");
    }
  }
  if (lines.next_after_comments()) {
    throw std::invalid_argument("the file goes on after the " + claim);
  }
}

SparsePattern read_matrix(Lines& lines) {
  const Banner banner = read_banner(lines);
  if (!lines.next_after_comments()) {
    throw std::invalid_argument("the file ends before the line of ROWS COLUMNS ENTRIES");
  }
  lines.require_words(3, "ROWS COLUMNS ENTRIES");
  SparsePattern matrix;
  matrix.rows = parse_integer(lines.words()[0], "the row count", 0, most_items);
  matrix.columns = parse_integer(lines.words()[1], "the column count", 0, most_items);
  if (banner.symmetry != Symmetry::general && matrix.rows != matrix.columns) {
    throw std::invalid_argument("the matrix is " + std::to_string(matrix.rows) + " x " +
                                std::to_string(matrix.columns) +
                                ", but one with a symmetry must be square");
  }
  read_entries(lines, banner, parse_integer(lines.words()[2], "the entry count", 0, most_items),
               matrix);
  return matrix;
}

}  // namespace

SparsePattern read_matrix_market(std::istream& stream) {
  Lines lines(stream);
  try {
    return read_matrix(lines);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error("line " + std::to_string(lines.number()) + ": " + error.what());
  }
}

SparsePattern read_matrix_market(const std::string& path) {
  return read_file(path, [](std::istream& stream) { return read_matrix_market(stream); });
}

}  // namespace ordo_bench
