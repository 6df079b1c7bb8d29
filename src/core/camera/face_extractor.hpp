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

/// The skin's colours, fused with whichever networks are given. It copies their tensors, and throws
/// `std::invalid_argument` if one is missing or has the wrong shape.
std::unique_ptr<Extractor> make_face_extractor(const FaceNetworks& networks);

/// ME-rPPG alone, less its delay in following the rhythm. It still lets in relays, so nothing that
/// grants reads a face by this.
std::unique_ptr<Extractor> make_me_rppg(const nn::Model& model);

}  // namespace samepulse::camera
