// Staging sorts strided rows, such as those of a LayoutLeft matrix, in a transposed copy in the
// workspace, and transposes the result back.
//
// A team that reads one strided row uses only a few bytes of each memory sector that it touches,
// which costs several times more than the two copies. plan/choose.hpp decides which arrays are
// staged.
#pragma once

#include <ordo/detail/layout/job.hpp>
#include <ordo/detail/tile/transpose.hpp>

namespace ordo::ORDO_DETAIL {

// A job with its staged arrays in the arena. Call copy_in(), sort job(), and call copy_back().
template <class Device>
class StagedJob {
 public:
  StagedJob(const Device& device, const Job& job, const Staging& staging, Arena& arena)
      : device_(device),
        given_(job),
        staging_(staging),
        copies_(arena, job.rows, job.length, staging),
        job_(job) {
    replace(job_.sink.keys, copies_.keys);
    replace(job_.sink.values, copies_.values);
    replace(job_.sink.indices, copies_.indices);
    if (!staging.copies_in) return;
    replace(job_.source.keys, copies_.keys);
    replace(job_.sink.original_keys, copies_.keys);
    replace(job_.sink.original_values, copies_.values);
  }

  const Job& job() const { return job_; }

  void copy_in() const {
    if (!staging_.copies_in) return;
    copy(given_.sink.original_values, copies_.values, staging_.value_word);
    copy(given_.source.keys, copies_.keys, staging_.key);
  }

  void copy_back() const {
    copy(copies_.indices, given_.sink.indices, staging_.index);
    copy(copies_.values, given_.sink.values, staging_.value_word);
    copy(copies_.keys, given_.sink.keys, staging_.key);
  }

 private:
  static void replace(Strided& array, const Strided& copy) {
    if (array.exists() && copy.exists()) array = copy;
  }

  void copy(const Strided& from, const Strided& to, size_t word_bytes) const {
    if (from.exists() && to.exists())
      transpose(device_, job_.rows, job_.length, from, to, word_bytes, staging_.team_size);
  }

  const Device& device_;
  Job given_;
  Staging staging_;
  StagingMemory copies_;
  Job job_;
};

}  // namespace ordo::ORDO_DETAIL
