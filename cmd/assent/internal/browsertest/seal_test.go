package browsertest

import "testing"

// The one-time key is the example's, in place of a random one.
const sealTheExample = `Promise.all([import("/lib/relay/seal.js"), import("/lib/bytes.js")]).then(async ([{ seal }, { fromHex, toHex }]) => {
	const pkcs8 = fromHex("302e020100300506032b656e04220420" + "bc51d5e930bda26589890ac7032f70ad12e4ecb37abb1b65b1256c9c48999c73");
	crypto.subtle.generateKey = async () => ({
		privateKey: await crypto.subtle.importKey("pkcs8", pkcs8, "X25519", false, ["deriveBits"]),
		publicKey: await crypto.subtle.importKey("raw", fromHex("4b28f881333e7c164ffc499ad9796f877f4e1051ee6d31bad19dec96c208b472"), "X25519", true, []),
	});
	const gateway = fromHex("31e1f05a740102115220e9af918f738674aec95f54db6e04eb705aae8e798155");
	const { sealed, open } = await seal(gateway, "message/bhttp", fromHex("00034745540568747470730b6578616d706c652e636f6d012f"));
	const response = "c789e7151fcba46158ca84b04464910d86f9013e404feea014e7be4a441f234f857fb";
	return [toHex(sealed), toHex(await open(fromHex(response + "d"))), await open(fromHex(response + "c")).then(toHex, () => "refused")];
})`

func TestThePageSealsTheExampleOfRFC9458(t *testing.T) {
	want := [3]string{
		"010020000100014b28f881333e7c164ffc499ad9796f877f4e1051ee6d31bad19dec96c208b472" +
			"6374e469135906992e1268c594d2a10c695d858c40a026e7965e7d86b83dd440b2c0185204b4d63525",
		"0140c8", "refused",
	}
	if got := Eval[[3]string](blankPage(t), sealTheExample); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
