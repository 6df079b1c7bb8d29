// Call these straight from a tap: Safari allows WebAuthn only then.
/** @import {PairingOptions, RecoveryOptions} from "./protocol.js" */

/** ES256, EdDSA and RS256. */
const ALGORITHMS = [-7, -8, -257];
const PATIENCE_MS = 55_000;

/** @param {string} text base64url */
const decode = (text) =>
  Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) =>
    byte.charCodeAt(0),
  );

/** @param {ArrayBuffer} bytes */
const encode = (bytes) =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

/**
 * Throws if no passkey could work on this page.
 * @param {string} host The name that the service's passkeys are bound to.
 */
export function requirePasskeys(host) {
  if (location.hostname !== host) {
    throw new Error(
      `Passkeys work only when this page is opened at ${host}. If this device can't find that name, pair it with a PIN, chosen on the dashboard.`,
    );
  }
  if (!window.PublicKeyCredential) {
    throw new Error("This browser has no passkeys here. Pair with a PIN, chosen on the dashboard.");
  }
}

/**
 * @param {string} host
 * @param {() => Promise<Credential | null>} ask
 */
async function answerTo(host, ask) {
  requirePasskeys(host);
  try {
    return /** @type {PublicKeyCredential} */ (await ask());
  } catch (cause) {
    throw new Error(
      "The passkey was cancelled or refused. It needs a screen lock, and a certificate that this device trusts.",
      { cause },
    );
  }
}

/** @param {PairingOptions} options */
export async function createPasskey({ challenge, rp_id, user_id, name }) {
  /** @type {PublicKeyCredentialCreationOptions} */
  const publicKey = {
    challenge: decode(challenge),
    rp: { id: rp_id, name: "samepulse" },
    user: { id: decode(user_id), name, displayName: name },
    pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: "public-key", alg })),
    authenticatorSelection: { userVerification: "required", residentKey: "discouraged" },
  };
  const answer = await answerTo(rp_id, () => navigator.credentials.create({ publicKey }));
  const response = /** @type {AuthenticatorAttestationResponse} */ (answer.response);
  return {
    client_data: encode(response.clientDataJSON),
    authenticator_data: encode(response.getAuthenticatorData()),
    algorithm: response.getPublicKeyAlgorithm(),
  };
}

/**
 * Signs with any of the passkeys, and tells which.
 * @param {RecoveryOptions} options
 * @param {AbortSignal} [signal]
 */
export async function usePasskey({ challenge, rp_id, credential_ids }, signal) {
  /** @type {PublicKeyCredentialRequestOptions} */
  const publicKey = {
    challenge: decode(challenge),
    rpId: rp_id,
    allowCredentials: credential_ids.map((id) => ({ type: "public-key", id: decode(id) })),
    userVerification: "required",
    timeout: PATIENCE_MS,
  };
  const answer = await answerTo(rp_id, () => navigator.credentials.get({ publicKey, signal }));
  const response = /** @type {AuthenticatorAssertionResponse} */ (answer.response);
  const passkey = {
    client_data: encode(response.clientDataJSON),
    authenticator_data: encode(response.authenticatorData),
    signature: encode(response.signature),
  };
  return { credential_id: encode(answer.rawId), passkey };
}
