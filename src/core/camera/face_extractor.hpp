#pragma once

#include <memory>

#include "core/camera/extractor.hpp"
#include "core/nn/model.hpp"

namespace samepulse::camera {

/// The networks' tensors, by their roles. Either or both may be left out.
struct FaceNetworks {
  const nn::Model* tn_rppg = nullptr;
  const nn::Model* me_rppg = nullptr;
};

/// The best reader of a face that these networks allow. It copies their tensors, and throws
/// `std::invalid_argument` if one is missing or has the wrong shape.
std::unique_ptr<Extractor> make_face_extractor(const FaceNetworks& networks);

}  // namespace samepulse::camera
