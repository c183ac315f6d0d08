#include "sim/cli/interrupt_guard.hpp"

#include <pthread.h>
#include <unistd.h>

namespace spur::cli {
namespace {

constexpr int stand_down = SIGURG;  // does nothing by default

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

InterruptGuard::InterruptGuard(const std::vector<std::filesystem::path>& files) {
  sigemptyset(&watched_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) sigaddset(&watched_, signal);  // nohup stays in force
  }
  sigaddset(&watched_, stand_down);
  pthread_sigmask(SIG_BLOCK, &watched_, &previous_mask_);
  watcher_ = std::thread([this, files] {
    int signal = stand_down;
    if (sigwait(&watched_, &signal) != 0 || signal == stand_down) return;
    for (const std::filesystem::path& file : files) unlink(file.c_str());
    pthread_sigmask(SIG_UNBLOCK, &watched_, nullptr);
    pthread_kill(pthread_self(), signal);
  });
}

InterruptGuard::~InterruptGuard() {
  pthread_kill(watcher_.native_handle(), stand_down);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

}  // namespace spur::cli
