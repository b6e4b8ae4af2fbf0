package fold

import (
	"cmp"
	"strings"
	"time"

	"example.com/assent/approve"
	"example.com/assent/grants"
	"example.com/assent/grants/decisions"
)

// Speaker is part of a record that either a person signs or the verifier tells.
type Speaker struct {
	// Signer is the id of the person who must sign, or [AnyOwner]. It is empty
	// when the record is the word of its asker.
	Signer string `json:"signer,omitempty"`
}

// AnyOwner, as a Signer, lets whichever owner sign.
const AnyOwner = decisions.Owner

func (c Speaker) quorum(s *State, e *Entry) approve.Quorum {
	return signature{c.Signer, e.Signers, e.Raw.Time}.quorum(s)
}

// A signature is kept so that what a passkey said stops counting if it is reported stolen.
type signature struct {
	signer  string
	signers approve.Signers
	time    time.Time
}

func (sig signature) quorum(s *State) approve.Quorum {
	if sig.signer == AnyOwner {
		return s.authority.Quorum(approve.Asker{}, nil, sig.signers, sig.time)
	}
	return s.authority.QuorumOf(sig.signer, sig.signers, sig.time)
}

func (sig signature) stands(s *State) bool { return sig.signers.Told || sig.quorum(s).Missing == 0 }

// actor returns who a record comes from. Until it is signed, that is who is asked to.
func (c Speaker) actor(s *State, e *Entry) (decisions.Actor, error) {
	if e.Signers.Told != (c.Signer == "") {
		return decisions.Actor{}, malformed("a record names its signer exactly when a person signs it")
	}
	if e.Signers.Told {
		return s.ActorOf(approve.Asker{Machine: e.Asker.Machine, Seat: e.Asker.Seat, Claimed: e.Asker.Claimed}), nil
	}
	if signed := c.quorum(s, e).Signed; len(signed) > 0 {
		return personActor(signed[0]), nil
	}
	if c.Signer == AnyOwner {
		return decisions.Actor{Name: AnyOwner, Owner: true}, nil
	}
	return s.ActorOf(approve.Asker{Person: c.Signer}), nil
}

// ActorOf names an asker as decisions and memory do. A machine never speaks
// for its person. The verifier itself has no name.
func (s *State) ActorOf(asker approve.Asker) decisions.Actor {
	if asker.Seat != "" {
		return decisions.Actor{Name: asker.Seat, Claimed: asker.Claimed}
	}
	if asker.Machine != "" {
		machine, _ := s.authority.Machine(asker.Machine)
		return decisions.Actor{Name: "machine:" + cmp.Or(machine.Name, asker.Machine)}
	}
	if person, known := s.authority.Person(asker.Person); known {
		return personActor(person)
	}
	return decisions.Actor{}
}

func personActor(p approve.Person) decisions.Actor {
	return decisions.Actor{Name: "person:" + strings.ToLower(p.Name), Owner: p.Role == approve.Owner}
}

// teamOfRecord returns the team whose machine and folder a record's one subject names.
func teamOfRecord(e *Entry, subjectType string) (approve.Subject, error) {
	subject := e.Subjects[0]
	if len(e.Subjects) != 1 || subject.Type != subjectType || e.Asker.Machine != "" && e.Asker.Machine != subject.Machine {
		return subject, malformed("a %q entry is about one team, on the machine that asks", e.Kind)
	}
	return approve.Subject{Type: SubjectTeam, Machine: subject.Machine, Name: subject.Name}, nil
}

// agreementFor returns the team's agreement. A seat can speak only while that
// is in force and has the seat.
func (s *State) agreementFor(team approve.Subject, e *Entry) (*Grant, error) {
	g, err := s.InForce(team, s.when(e))
	if g == nil || err != nil && e.Asker.Seat != "" {
		return nil, err
	}
	if _, known := policyIn(g).Seats[e.Asker.Seat]; e.Asker.Seat != "" && !known {
		return nil, approve.UnknownSeat.Refuse("Name a seat of the team file.", "the team has no seat %q", e.Asker.Seat)
	}
	return g, nil
}

// denied turns what the rules of decisions or memory refuse into a refusal.
func denied(err error, next string) error {
	if err == nil {
		return nil
	}
	return approve.Denied.Refuse(next, "%v", err)
}

func policyIn(agreement *Grant) *grants.Policy { return &agreement.Value.(*Team).Policy }
