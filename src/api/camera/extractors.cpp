#include "api/camera/extractors.hpp"

#include "core/camera/face_extractor.hpp"
#include "core/camera/pbv.hpp"
#include "core/camera/pos.hpp"
#include "core/camera/tn_rppg.hpp"
#include "core/camera/weights.hpp"

namespace samepulse::api {
namespace {

using camera::Weights;

constexpr std::uint32_t kKnown = 2 * SAMEPULSE_EXTRACTOR_TN_RPPG - 1;
constexpr std::uint32_t kNetworks = SAMEPULSE_EXTRACTOR_ME_RPPG | SAMEPULSE_EXTRACTOR_TN_RPPG;

Extractors combine(std::uint32_t wanted, const nn::Model& me_rppg, const nn::Model& tn_rppg) {
  switch (wanted) {
    case SAMEPULSE_EXTRACTOR_PBV:
      return {std::make_unique<camera::Pbv>(), wanted};
    case SAMEPULSE_EXTRACTOR_POS:
      return {std::make_unique<camera::PosExtractor>(), wanted};
    case SAMEPULSE_EXTRACTOR_TN_RPPG:
      return {std::make_unique<camera::TnRppg>(tn_rppg), wanted};
    default:
      return {camera::make_face_extractor(
                  {.tn_rppg = (wanted & SAMEPULSE_EXTRACTOR_TN_RPPG) != 0 ? &tn_rppg : nullptr,
                   .me_rppg = (wanted & SAMEPULSE_EXTRACTOR_ME_RPPG) != 0 ? &me_rppg : nullptr}),
              (wanted & kNetworks) | SAMEPULSE_EXTRACTOR_PBV};
  }
}

}  // namespace

samepulse_camera_status make_extractors(const samepulse_camera_options& options, Extractors& made) {
  if (options.extractors > kKnown || (options.weights == nullptr && options.weights_count > 0))
    return SAMEPULSE_CAMERA_INVALID_ARGUMENT;
  std::optional<Weights> me_rppg;
  std::optional<Weights> tn_rppg;
  std::uint32_t possible = kKnown & ~kNetworks;
  for (const samepulse_bytes& file : std::span(options.weights, options.weights_count)) {
    if (file.data == nullptr) return SAMEPULSE_CAMERA_BAD_WEIGHTS;
    std::optional<Weights> weights =
        Weights::read({static_cast<const char*>(file.data), file.size});
    if (!weights || !weights->is_published()) return SAMEPULSE_CAMERA_BAD_WEIGHTS;
    const bool is_me_rppg = weights->network() == Weights::Network::me_rppg;
    possible |= is_me_rppg ? SAMEPULSE_EXTRACTOR_ME_RPPG : SAMEPULSE_EXTRACTOR_TN_RPPG;
    (is_me_rppg ? me_rppg : tn_rppg) = std::move(weights);
  }
  const auto wanted = static_cast<std::uint32_t>(options.extractors);
  if ((wanted & ~possible) != 0) return SAMEPULSE_CAMERA_BAD_WEIGHTS;
  made = combine(wanted != 0 ? wanted : possible, me_rppg ? me_rppg->view() : nn::Model{},
                 tn_rppg ? tn_rppg->view() : nn::Model{});
  return SAMEPULSE_CAMERA_OK;
}

}  // namespace samepulse::api
