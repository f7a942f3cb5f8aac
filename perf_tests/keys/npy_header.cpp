#include "keys/npy_header.hpp"

#include <cctype>
#include <charconv>
#include <map>
#include <set>
#include <stdexcept>
#include <string_view>

namespace ordo_bench {
namespace {

/// Reads the few Python literals that a header may hold.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool accept(std::string_view token) {
    skip_space();
    if (text_.substr(position_, token.size()) != token) {
      return false;
    }
    position_ += token.size();
    return true;
  }

  void expect(const std::string& token) {
    if (!accept(token)) {
      fail("'" + token + "'");
    }
  }

  void expect_end() {
    skip_space();
    if (position_ != text_.size()) {
      fail("its end");
    }
  }

  /// After an item of a list that `close` ends: whether another follows.
  bool has_next(const std::string& close) {
    if (accept(",")) {
      return !accept(close);
    }
    expect(close);
    return false;
  }

  std::string read_string() {
    if (!accept("'") && !accept("\"")) {
      fail("a quoted string");
    }
    const std::size_t end = text_.find(text_[position_ - 1], position_);
    if (end == std::string_view::npos) {
      fail("a closing quote");
    }
    std::string value(text_.substr(position_, end - position_));
    position_ = end + 1;
    return value;
  }

  bool read_boolean() {
    if (accept("True")) {
      return true;
    }
    if (!accept("False")) {
      fail("True or False");
    }
    return false;
  }

  std::int64_t read_extent() {
    skip_space();
    std::int64_t extent = 0;
    const auto parsed =
        std::from_chars(text_.data() + position_, text_.data() + text_.size(), extent);
    if (parsed.ec != std::errc() || extent < 0) {
      fail("an extent from 0 to 2^63 - 1");
    }
    position_ = static_cast<std::size_t>(parsed.ptr - text_.data());
    accept("L");  // Python 2 marked long integers.
    return extent;
  }

 private:
  void skip_space() {
    while (position_ < text_.size() &&
           std::isspace(static_cast<unsigned char>(text_[position_])) != 0) {
      ++position_;
    }
  }

  [[noreturn]] void fail(const std::string& expected) const {
    throw std::runtime_error("the header is damaged: expected " + expected + " at character " +
                             std::to_string(position_));
  }

  std::string_view text_;
  std::size_t position_ = 0;
};

std::string describe_refused(const std::string& type) {
  const std::map<char, std::string> families{
      {'c', "complex numbers"}, {'f', "floats of an unsupported width"},
      {'O', "Python objects"},  {'S', "strings"},
      {'U', "strings"},         {'V', "raw records"},
      {'M', "dates"},           {'m', "time spans"},
  };
  const auto family = type.empty() ? families.end() : families.find(type.front());
  return family == families.end() ? "values of an unknown type" : family->second;
}

void read_type(Scanner& scanner, NpyHeader& header) {
  const std::string supported = "; only bool, integers and floats of 16 to 64 bits can be read";
  if (scanner.accept("[") || scanner.accept("(")) {
    throw std::runtime_error("it holds a structured type" + supported);
  }
  const std::string descr = scanner.read_string();
  const bool has_order = descr.find_first_of("<>|=") == 0;
  const std::string type = descr.substr(has_order ? 1 : 0);
  const std::set<std::string> known{"b1", "i1", "i2", "i4", "i8", "u1",
                                    "u2", "u4", "u8", "f2", "f4", "f8"};
  if (known.count(type) == 0) {
    throw std::runtime_error("it holds " + describe_refused(type) + " ('" + descr + "')" +
                             supported);
  }
  const std::map<char, NpyKind> kinds{{'b', NpyKind::boolean},
                                      {'i', NpyKind::signed_integer},
                                      {'u', NpyKind::unsigned_integer},
                                      {'f', NpyKind::floating}};
  header.kind = kinds.at(type[0]);
  header.item_bytes = static_cast<std::size_t>(type[1] - '0');
  header.big_endian = descr[0] == '>';
  if (header.item_bytes > 1 && descr[0] != '<' && descr[0] != '>') {
    throw std::runtime_error("its type '" + descr + "' states no byte order");
  }
}

std::vector<std::int64_t> read_shape(Scanner& scanner) {
  std::vector<std::int64_t> shape;
  scanner.expect("(");
  for (bool more = !scanner.accept(")"); more; more = scanner.has_next(")")) {
    shape.push_back(scanner.read_extent());
  }
  return shape;
}

}  // namespace

NpyHeader parse_npy_header(const std::string& text) {
  NpyHeader header;
  std::set<std::string> missing{"descr", "fortran_order", "shape"};
  Scanner scanner(text);
  scanner.expect("{");
  for (bool more = !scanner.accept("}"); more; more = scanner.has_next("}")) {
    const std::string entry = scanner.read_string();
    if (missing.erase(entry) == 0) {
      throw std::runtime_error("the header has an unknown or repeated entry '" + entry + "'");
    }
    scanner.expect(":");
    if (entry == "descr") {
      read_type(scanner, header);
    } else if (entry == "fortran_order") {
      header.fortran_order = scanner.read_boolean();
    } else {
      header.shape = read_shape(scanner);
    }
  }
  scanner.expect_end();
  if (!missing.empty()) {
    throw std::runtime_error("the header has no '" + *missing.begin() + "'");
  }
  return header;
}

}  // namespace ordo_bench
