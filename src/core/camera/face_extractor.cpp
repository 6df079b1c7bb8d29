#include "core/camera/face_extractor.hpp"

#include "core/camera/pbv.hpp"
#include "core/camera/tn_rppg.hpp"

namespace samepulse::camera {

std::unique_ptr<Extractor> make_face_extractor(const FaceNetworks& networks) {
  if (networks.tn_rppg != nullptr) return std::make_unique<TnRppg>(*networks.tn_rppg);
  return std::make_unique<Pbv>();
}

}  // namespace samepulse::camera
