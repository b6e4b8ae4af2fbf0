package store

import "database/sql"

// A Run is a run's body, with the verifier's MAC over it.
type Run struct {
	ID        string
	Body, MAC []byte
}

// PutRun stores a run.
func (t Tx) PutRun(r Run) error {
	return t.exec("INSERT INTO runs VALUES (?, ?, ?)", r.ID, r.Body, r.MAC)
}

// ForgetRun deletes a run.
func (t Tx) ForgetRun(id string) error { return t.exec("DELETE FROM runs WHERE id = ?", id) }

// Runs returns every stored run.
func (s *Store) Runs() ([]Run, error) {
	var runs []Run
	err := s.each(func(rows *sql.Rows) error {
		var r Run
		err := rows.Scan(&r.ID, &r.Body, &r.MAC)
		runs = append(runs, r)
		return err
	}, "SELECT id, body, mac FROM runs")
	return runs, err
}
