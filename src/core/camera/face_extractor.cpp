#include "core/camera/face_extractor.hpp"

#include "core/camera/fusion.hpp"
#include "core/camera/me_rppg.hpp"
#include "core/camera/rhythm_advance.hpp"
#include "core/camera/skin_pulse.hpp"
#include "core/camera/tn_rppg.hpp"

namespace samepulse::camera {
namespace {

/// It gives the pulse up to just past each even second, where a match has its checkpoints.
constexpr TnRppg::Chunks kPromptChunks{.longest = 100, .first = 72, .hop = 60, .overlap = 10};

/// How late ME-rPPG follows a change of rhythm.
constexpr double kMeRppgInertiaS = 0.35;
/// It draws a regular pulse even where it sees none, so its repetition says less than the others'.
/// It also smooths away the changes of rhythm that tell an owner from a relay.
constexpr double kMeRppgTrust = 0.07;

}  // namespace

std::unique_ptr<Extractor> make_me_rppg(const nn::Model& model) {
  return std::make_unique<RhythmAdvance>(std::make_unique<MeRppg>(model), kMeRppgInertiaS);
}

std::unique_ptr<Extractor> make_face_extractor(const FaceNetworks& networks) {
  if (networks.tn_rppg == nullptr && networks.me_rppg == nullptr)
    return std::make_unique<SkinPulse>();
  auto fusion = std::make_unique<Fusion>();
  fusion->add(std::make_unique<SkinPulse>(), 1);
  if (networks.tn_rppg != nullptr)
    fusion->add(std::make_unique<TnRppg>(*networks.tn_rppg, kPromptChunks), 1, Network::tn_rppg);
  if (networks.me_rppg != nullptr)
    fusion->add(make_me_rppg(*networks.me_rppg), kMeRppgTrust, Network::me_rppg);
  return fusion;
}

}  // namespace samepulse::camera
