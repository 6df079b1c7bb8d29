#pragma once

#include "platform/serial_port.hpp"

namespace samepulse::cli {

/// One line of `doctor`'s report.
struct Finding {
  enum class Result { ok, warning, failed, skipped };

  std::string check;
  Result result;
  std::string detail;
};
using Findings = std::vector<Finding>;

struct SensorCheck {
  std::optional<std::string> source;
  io::ReadOptions read;
  platform::SerialOptions serial;
  double listen_s = 20;
};

/// Its rate, its timing, and whether it shows a pulse. Throws if it can't be read.
Findings check_sensor(const SensorCheck& check);

}  // namespace samepulse::cli
