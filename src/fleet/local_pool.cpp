#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "driver/interrupt.hpp"
#include "driver/process.hpp"
#include "fleet/pool.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace wg::fleet {
namespace {

class LocalPool final : public Pool {
 public:
  explicit LocalPool(std::vector<int> devices) : devices_(std::move(devices)) {}

  std::size_t slots() const override { return devices_.size(); }

  void run(const Wave& wave, const Tick& tick) override {
    std::vector<std::unique_ptr<driver::Process>> running(devices_.size());
    for (std::size_t next = 0;; sleep_for(0.01)) {
      driver::throw_if_interrupted();
      for (std::size_t slot = 0; slot < running.size(); ++slot) {
        if (running[slot] && running[slot]->has_ended()) running[slot].reset();
        if (!running[slot] && next < wave.tasks) running[slot] = start(wave, next++, devices_[slot]);
      }
      if (std::ranges::none_of(running, [](const auto& process) { return process != nullptr; })) return;
      tick();
    }
  }

  /// Local tasks end with the command that started them.
  void settle(const std::filesystem::path& /*folder*/, bool /*keep*/, const Tick& /*tick*/) override {}

 private:
  static std::unique_ptr<driver::Process> start(const Wave& wave, std::size_t task, int device) {
    const std::string path = text::format("{}-{}.log", wave.prefix.string(), task);
    const Descriptor log(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
    if (!log) throw InputError(text::format("cannot write {}: {}", path, last_system_error()));
    const driver::Program program{
        .arguments = {driver::own_program(), task_option, wave.prefix, std::to_string(task), std::to_string(device)}};
    return std::make_unique<driver::Process>(
        program, std::vector<std::pair<int, int>>{{log.number(), STDOUT_FILENO}, {log.number(), STDERR_FILENO}});
  }

  std::vector<int> devices_;
};

}  // namespace

std::unique_ptr<Pool> local_pool(std::vector<int> devices) { return std::make_unique<LocalPool>(std::move(devices)); }

}  // namespace wg::fleet
