-- Every write starts with this. Only the session that took the lock knows its turn, so a
-- connection pooler that hands out another session gets an error, and never a second leader.
CREATE FUNCTION leading_in(turn text, light boolean) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('assent.turn', true) IS DISTINCT FROM turn THEN
        RAISE 'this session does not hold the lead' USING ERRCODE = 'AS001';
    END IF;
    IF light THEN
        PERFORM set_config('synchronous_commit', 'off', true);
    END IF;
END $$;

-- Heads that a verifier has seen and that this database lacks.
CREATE TABLE missed (head bytea PRIMARY KEY);

-- Counts the writes of other programs, so that the leader knows when to compare the rows with its memory.
CREATE TABLE edits (count bigint NOT NULL);
INSERT INTO edits VALUES (0);

CREATE FUNCTION count_edit() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    UPDATE edits SET count = count + 1;
    RETURN NULL;
END $$;

DO $$
DECLARE
    watched text;
BEGIN
    FOREACH watched IN ARRAY ARRAY['entries', 'head', 'attachments', 'activity', 'anchor'] LOOP
        EXECUTE format('CREATE TRIGGER edited AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON %I
            WHEN (current_setting(''assent.turn'', true) IS NULL) EXECUTE FUNCTION count_edit()', watched);
    END LOOP;
END $$;
