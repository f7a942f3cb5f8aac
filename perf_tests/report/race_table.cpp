#include "report/race_table.hpp"

#include <iomanip>

#include "report/figures.hpp"

namespace ordo_bench {
namespace {

constexpr int name_width = 52;

void print_name(std::ostream& out, const std::string& name) {
  out << std::left << std::setw(name_width) << name;
}

void print_cell(std::ostream& out, const std::string& text) {
  out << ' ' << std::right << std::setw(8) << text;
}

}  // namespace

void RaceTable::begin(const std::string& call, const std::string& name) {
  if (name_.empty()) {
    *out_ << '\n';
    print_name(*out_, "suite " + suite_ + ", in us");
    for (const char* heading : {"ordo", rivals_[0], "ratio", rivals_[1], "ratio"}) {
      print_cell(*out_, heading);
    }
    *out_ << '\n';
  }
  call_ = call;
  name_ = name;
  print_name(*out_, name);
  out_->flush();
}

void RaceTable::add(const std::vector<std::string>& contenders,
                    const std::vector<Result>& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].status == Status::failed) {
      *out_ << ' ' << contenders[i] << " FAILED: " << results[i].text << '\n';
      ++failed_;
      return;
    }
  }
  const double ours = results.front().microseconds;
  print_cell(*out_, time_text(ours));
  for (std::size_t i = 1; i <= rivals_.size(); ++i) {
    if (i < results.size()) {
      const double theirs = results[i].microseconds;
      print_cell(*out_, time_text(theirs));
      print_cell(*out_, fixed(theirs / ours, 2));
      keep_if_worst({call_, contenders[i], theirs / ours, name_});
    } else {
      print_cell(*out_, "-");
      print_cell(*out_, "-");
    }
  }
  *out_ << '\n';
}

void RaceTable::keep_if_worst(const Ratio& ratio) {
  for (Ratio& worst : worst_) {
    if (worst.call == ratio.call && worst.rival == ratio.rival) {
      if (ratio.value < worst.value) {
        worst = ratio;
      }
      return;
    }
  }
  worst_.push_back(ratio);
}

bool RaceTable::finish() {
  *out_ << '\n';
  for (const Ratio& worst : worst_) {
    print_name(*out_, "worst ratio of " + worst.call + " to " + worst.rival);
    print_cell(*out_, fixed(worst.value, 2));
    *out_ << "  " << worst.name << '\n';
  }
  *out_ << suite_ << ": " << failed_ << " failed" << std::endl;
  return failed_ == 0;
}

}  // namespace ordo_bench
