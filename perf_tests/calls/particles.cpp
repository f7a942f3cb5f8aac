// A simulation whose particles drift through a periodic grid, and are grouped by cell in each step.
// The contenders are those of Operation::bin. A sample times one step without its drift, and all
// sides end on the same step, so that their particles can be compared.
#include "keys/particles.hpp"

#include <memory>

#include "calls/cases.hpp"
#include "contenders/registry.hpp"
#include "run/measure.hpp"

namespace ordo_bench::calls {
namespace {

constexpr int steps = 20;
static_assert(steps >= most_calls_of_a_trial);

constexpr int side_cells = 64;
static_assert(side_cells * side_cells * side_cells == cell_count);

// In cells a step, along each axis. One particle in ten then leaves its cell.
constexpr double top_speed = 1.0 / 15;

/// The doubles are positions, and the floats velocities.
void place_at_random(const Job& job) {
  const Particles particles(job.work.values, job.problem.count());
  Kokkos::parallel_for(
      "ordo_bench::place", each_of(*job.device, job.problem.count()),
      KOKKOS_LAMBDA(std::int64_t i) {
        particles.write(i, i);
        for (int axis = 0; axis < 3; ++axis) {
          const std::uint64_t bits = hash(axis, i);
          particles.doubles(axis)[i] = side_cells * 0x1p-32 * (bits >> 32);
          particles.floats(axis)[i] =
              static_cast<float>(top_speed * 0x1p-31 * static_cast<std::int32_t>(bits));
        }
      });
}

/// Moves the particles, and writes their cells as the job's keys.
void drift(const Job& job) {
  const Particles particles(job.work.values, job.problem.count());
  auto* const cells = static_cast<std::int32_t*>(job.work.keys);
  Kokkos::parallel_for(
      "ordo_bench::drift", each_of(*job.device, job.problem.count()),
      KOKKOS_LAMBDA(std::int64_t i) {
        int cell = 0;
        for (int axis = 0; axis < 3; ++axis) {
          double& position = particles.doubles(axis)[i];
          position = fmod(position + particles.floats(axis)[i] + side_cells, double{side_cells});
          cell = cell * side_cells + static_cast<int>(position);
        }
        cells[i] = cell;
      });
}

class Simulation {
 public:
  Simulation(Device& device, const Problem& problem, const std::string& contender)
      : contender_(parse_contenders(contender).front()),
        job_(job_for(device, problem, {})),
        call_(prepare(contender_, job_).front()) {}

  [[nodiscard]] const Call& call() const { return call_; }

  void begin_step() {
    // A contender that gathers has left the particles in the spare buffer.
    if (step_ > 0 && output_.values != job_.work.values) {
      job_.device->swap_buffers(Buffer::values, Buffer::spare_values);
    }
    job_ = job_for(*job_.device, job_.problem, {});
    if (step_++ == 0) {
      place_at_random(job_);
    }
    drift(job_);
    call_ = prepare(contender_, job_).front();
  }

  void end_step() { output_ = call_.queue(); }

  /// Runs the steps that are left.
  const Arrays& finish() {
    while (step_ < steps) {
      begin_step();
      end_step();
    }
    return output_;
  }

 private:
  Contender contender_;
  Job job_;
  Call call_;
  Arrays output_;
  int step_ = 0;
};

}  // namespace

void prepare_particle_step(const RaceCase& each, Race& race) {
  Device& device = race.device();
  Problem problem;
  problem.operation = Operation::bin;
  problem.key = KeyType::u32;
  problem.shape = race.shape;
  const Ints starts = race.output<int>(cell_count);
  const Ints end = race.output<int>(1);
  const Ints particles = race.output<int>(Particles::array_words(each.length));

  for (const char* contender : {"ordo:gather", "cub_radix", "bin_sort"}) {
    const auto simulation = std::make_shared<Simulation>(device, problem, contender);
    Side side;
    side.restore = [=] { simulation->begin_step(); };
    side.call = [=] { simulation->end_step(); };
    side.finish = [=, &device] {
      const Arrays last = simulation->finish();
      device.copy(starts.data(), last.offsets, starts.size() * sizeof(int));
      if (simulation->call().promise.closes_offsets) {
        device.copy(end.data(), last.offsets + cell_count, sizeof(int));
      }
      device.copy(particles.data(), last.values, particles.size() * sizeof(int));
    };
    side.paced_by_host = simulation->call().paced_by_host;
    side.stable = simulation->call().promise.stable;
    side.label = simulation->call().label;
    side.counters = simulation->call().counters;
    race.enter(side);
  }
}

}  // namespace ordo_bench::calls
