#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "io/channels.hpp"

namespace samepulse::io {

/// What a channel beside the pulse tells, in the order of a row of samples.
enum class Role { motion_x, motion_y, motion_z, conductance, temperature, on_skin };

/// Turns a file's unit into `Frame`'s.
struct Conversion {
  double scale = 1;
  double offset = 0;
  /// A resistance: the value divides `scale`.
  bool reciprocal = false;
};

/// A channel of motion or contact.
struct RoleChannel {
  /// As in `Channel`.
  std::size_t index = 0;
  Role role{};
  Conversion conversion{};

  /// Puts one of its values in a frame. One that can't be meant counts as missing.
  void fill(Frame& frame, double value) const;
};

/// Whether its name says that it tells of motion or contact.
bool names_a_role(const Channel& channel);
bool is_unit_of_a_role(std::string_view text);

/// The channels of motion and contact, known by their names: for each role the first that isn't
/// one of `pulses`. Motion needs all three axes. A unit that isn't stated is taken for `Frame`'s.
std::vector<RoleChannel> find_roles(std::span<const Channel> channels,
                                    std::span<const Channel> pulses, const Request& request);

/// Visits a frame's values of the declared channels, in the order of `Role`.
template <typename AnyFrame, typename Visit>
void for_each_other(OtherChannels others, AnyFrame& frame, Visit visit) {
  if (others.motion) std::ranges::for_each(frame.motion, visit);
  if (others.conductance) visit(frame.contact.conductance);
  if (others.temperature) visit(frame.contact.temperature);
  if (others.on_skin) visit(frame.contact.on_skin);
}

OtherChannels others_of(std::span<const RoleChannel> roles);
/// As the protocol calls them.
std::vector<std::string> names_of(OtherChannels others);

}  // namespace samepulse::io
