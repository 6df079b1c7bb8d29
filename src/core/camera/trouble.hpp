#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samepulse::camera {

/// Why a picture gives no pulse.
enum class Trouble {
  no_face,
  too_small,
  too_dark,
  moving,
  several_faces,
  another_face,
  still_picture,
  no_fingertip,
  no_fingertip_pulse,
  missing_pictures,
  /// The pulse is held back until the face shows liveness.
  not_yet_live,
};

/// The cause and what to change, for the user.
const char* advice(Trouble trouble);
/// A name for programs, which never changes.
const char* code(Trouble trouble);
std::optional<Trouble> trouble_of_code(std::string_view code);

class TroubleLog {
 public:
  void add(double from_s, double to_s, Trouble trouble);

  /// The trouble that took the most of this time, unless it was short enough to be bridged.
  [[nodiscard]] std::optional<Trouble> worst(double from_s, double to_s) const;

 private:
  struct Spell {
    double from_s;
    double to_s;
  };

  std::map<Trouble, std::vector<Spell>> spells_;
};

}  // namespace samepulse::camera
