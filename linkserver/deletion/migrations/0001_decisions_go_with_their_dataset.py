from django.db import migrations

# A deletion is judged at the commit, when the dataset must be gone too. No setting or flag lets any other through.
ALLOW = """
DROP TRIGGER append_only ON decisions_decision;
CREATE TRIGGER append_only BEFORE UPDATE ON decisions_decision FOR EACH ROW EXECUTE FUNCTION refuse_change();
CREATE FUNCTION refuse_lone_deletion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM datasets_dataset WHERE id = OLD.left_dataset_id)
        AND EXISTS (SELECT FROM datasets_dataset WHERE id = OLD.right_dataset_id) THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'Decisions can only be added to, while their datasets exist.';
    END IF;
    RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER only_with_a_dataset AFTER DELETE ON decisions_decision INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION refuse_lone_deletion();
"""
FORBID = """
DROP FUNCTION refuse_lone_deletion CASCADE;
DROP TRIGGER append_only ON decisions_decision;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON decisions_decision FOR EACH ROW EXECUTE FUNCTION refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("decisions", "0002_append_only")]
    operations = [migrations.RunSQL(ALLOW, FORBID)]
