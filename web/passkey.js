// Call these straight from a tap: Safari allows WebAuthn only then.
/** @import {PairingOptions, RecoveryOptions} from "./protocol.js" */
import { fromBase64, toBase64 } from "./base64.js";

/** ES256, EdDSA and RS256. */
const ALGORITHMS = [-7, -8, -257];
const PATIENCE_MS = 55_000;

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
    challenge: fromBase64(challenge),
    rp: { id: rp_id, name: "samepulse" },
    user: { id: fromBase64(user_id), name, displayName: name },
    pubKeyCredParams: ALGORITHMS.map((alg) => ({ type: "public-key", alg })),
    authenticatorSelection: { userVerification: "required", residentKey: "discouraged" },
  };
  const answer = await answerTo(rp_id, () => navigator.credentials.create({ publicKey }));
  const response = /** @type {AuthenticatorAttestationResponse} */ (answer.response);
  return {
    client_data: toBase64(response.clientDataJSON),
    authenticator_data: toBase64(response.getAuthenticatorData()),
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
    challenge: fromBase64(challenge),
    rpId: rp_id,
    allowCredentials: credential_ids.map((id) => ({ type: "public-key", id: fromBase64(id) })),
    userVerification: "required",
    timeout: PATIENCE_MS,
  };
  const answer = await answerTo(rp_id, () => navigator.credentials.get({ publicKey, signal }));
  const response = /** @type {AuthenticatorAssertionResponse} */ (answer.response);
  const passkey = {
    client_data: toBase64(response.clientDataJSON),
    authenticator_data: toBase64(response.authenticatorData),
    signature: toBase64(response.signature),
  };
  return { credential_id: toBase64(answer.rawId), passkey };
}
