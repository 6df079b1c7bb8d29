# `make models` fetches ME-rPPG's weights (MIT) from their authors and installs them.
ME_RPPG_URL ?= https://raw.githubusercontent.com/KegangWangCCNU/ME-rPPG/4642880bf66aac3b259c98393b958d7828aa341d/model.onnx
ME_RPPG_SHA256 ?= 9e0277fa4c0fb486c52818775fc83450901fc4d76e0ff98da64124443211e093

.PHONY: models
models:
	$(call configure,models,VIDEO)
	cmake --build build -j $(JOBS) --target samepulse
	@scripts/fetch-model "$(ME_RPPG_URL)" "$(ME_RPPG_SHA256)" build/bin/samepulse
