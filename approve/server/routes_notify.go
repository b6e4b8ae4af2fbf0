package server

import "example.com/assent/approve/internal/verifier"

type (
	// Deliver makes the courier, given the key that the page's push subscriptions are for.
	Deliver = verifier.Deliver
	// A Courier checks a destination, and makes one attempt to send to it.
	Courier = verifier.Courier
	// A Notification is what a courier sends.
	Notification = verifier.Notification
	// Undelivered is a courier's failed attempt.
	Undelivered = verifier.Undelivered
)

func (s *Server) addNotifyRoutes() {
	v := s.verifier
	get(s, "/v1/channels", machine|session, v.Channels)
	post(s, "/v1/channels", machine|session, v.AddChannel)
	post(s, "/v1/channels/remove", machine|session, v.RemoveChannel)
	post(s, "/v1/channels/test", machine|session, v.TestChannels)
}
