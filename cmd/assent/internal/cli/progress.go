package cli

// Tick says that a step on the way has succeeded.
func (a *App) Tick(layout string, args ...any) {
	a.Say("%s "+layout, append([]any{Paint(Green, "✓")}, args...)...)
}

// Warn says what needs attention, but does not end the command.
func (a *App) Warn(layout string, args ...any) {
	a.Say("%s "+layout, append([]any{Paint(Yellow, "!")}, args...)...)
}
