#include "support/image.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace ordo::test {
namespace {

Array array_in(Layout layout, int64_t rows, int64_t length) {
  switch (layout) {
    case Layout::left:
      return {nullptr, rows, length, 1, rows};
    case Layout::padded_right:
      return {nullptr, rows, length, length + 3, 1};
    case Layout::padded_left:
      return {nullptr, rows, length, 1, rows + 5};
    case Layout::every_third_column:
      return {nullptr, rows, length, 3 * length + 1, 3};
    default:
      return {nullptr, rows, length, length, 1};
  }
}

std::string hex_item(const char* item, int64_t bytes) {
  std::ostringstream out;
  out << "0x" << std::hex << std::setfill('0');
  while (bytes-- > 0) out << std::setw(2) << int{static_cast<unsigned char>(item[bytes])};
  return out.str();
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Placement& placement) {
  constexpr const char* names[] = {"right", "left", "padded_right", "padded_left",
                                   "every_third_column"};
  return out << names[static_cast<int>(placement.layout)] << " with margin " << placement.margin;
}

Image::Image(Backend& backend, const char* name, int64_t rows, int64_t length, int item_bytes,
             const Placement& placement)
    : backend_(backend),
      name_(name),
      item_bytes_(item_bytes),
      margin_(placement.margin),
      array_(array_in(placement.layout, rows, length)) {
  const size_t end = rows * length == 0 ? offset(0, 0) : offset(rows - 1, length - 1) + item_bytes;
  before_.resize(end + margin_ * item_bytes);
  // Guards differ from their neighbours, so that moving one shows.
  for (size_t i = 0; i < before_.size(); ++i) before_[i] = static_cast<char>(0xa5 + 37 * i);
  after_ = before_;
  if (before_.empty()) return;
  memory_ = backend.allocate(before_.size());
  array_.data = memory_.get() + offset(0, 0);
}

void Image::upload_inverted() const {
  std::vector<char> inverse = before_;
  for (char& byte : inverse) byte = static_cast<char>(~byte);
  backend_.upload(memory_.get(), inverse);
}

void Image::upload_late() {
  staging_ = backend_.allocate(before_.size());
  backend_.upload(staging_.get(), before_);
  upload_inverted();
  backend_.queue_slow_copy(memory_.get(), staging_.get(), before_.size());
}

testing::AssertionResult Image::holds(const std::vector<char>& expected) const {
  if (expected.empty()) return testing::AssertionSuccess();
  const std::vector<char> found = backend_.download(memory_.get(), expected.size());
  if (found == expected) return testing::AssertionSuccess();
  const size_t byte =
      std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin();
  const size_t item = byte - byte % item_bytes_;
  return testing::AssertionFailure()
         << place_of(item) << " is " << hex_item(&found[item], item_bytes_) << ", but should be "
         << hex_item(&expected[item], item_bytes_);
}

std::string Image::place_of(size_t byte) const {
  for (int64_t row = 0; row < array_.rows; ++row) {
    for (int64_t column = 0; column < array_.length; ++column) {
      if (offset(row, column) != byte) continue;
      return name_ + ("(" + std::to_string(row)) + ", " + std::to_string(column) + ")";
    }
  }
  return "the guard at byte " + std::to_string(byte) + " of " + name_;
}

}  // namespace ordo::test
