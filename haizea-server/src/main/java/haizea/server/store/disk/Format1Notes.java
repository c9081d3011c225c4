package haizea.server.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.formats.io.Json;
import haizea.formats.records.RecordType;
import haizea.server.store.Cbor;
import haizea.server.store.StoredRecord;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Turns the notes of format 1, which are text by key, into the records of format 2. Both formats are fixed, so this
 * spells out their names and knows none of the classes that read the records.
 */
final class Format1Notes {
    private static final int DATE_LENGTH = "2000-01-01".length();
    private static final String MOVE = "move ";

    private Format1Notes() {}

    /** An empty note is a removal. */
    static StoredRecord record(String key, String text) {
        String kind = key.substring(0, key.indexOf('/') + 1);
        String rest = key.substring(kind.length());
        return switch (kind.isEmpty() ? key : kind) {
            case "mode" -> record("host-mode", "", text, mode -> Map.of("name", mode));
            case "site" -> record("site-id", "", text, id -> Map.of("id", id));
            case "hosts" -> record("hosts", "", text, Format1Notes::json);
            case "restored" ->
                record(
                        "restored",
                        "",
                        text,
                        hosts -> Map.of("unheard", hosts.equals("all") ? List.of() : List.of(hosts.split(", ", -1))));
            case "last-id" -> record("last-lease", "", text, Format1Notes::counter);
            case "last-event", "last-maintenance" -> record(key, "", text, Format1Notes::counter);
            case "maintenance/" -> record("maintenance", id(rest), text, Format1Notes::json);
            case "series/" -> record("series", id(rest), text, Format1Notes::json);
            case "vms/" -> record("vms", id(rest), text, Format1Notes::json);
            case "key/" -> record("idempotency", rest, text, Format1Notes::json);
            case "outbox/" ->
                record("outbox", RecordType.numberKey(HexFormat.fromHexDigitsToLong(rest)), text, Format1Notes::json);
            case "usage/" ->
                record(
                        "usage",
                        rest,
                        text,
                        seconds -> Map.of(
                                "date",
                                rest.substring(0, DATE_LENGTH),
                                "user",
                                rest.substring(DATE_LENGTH + 1),
                                "vmSeconds",
                                Long.parseLong(seconds)));
            case "unconfirmed/" ->
                record(
                        "unconfirmed-run",
                        id(rest),
                        text,
                        run -> run.startsWith(MOVE)
                                ? Map.of("movedFrom", run.substring(MOVE.length()))
                                : Map.of("isStart", true));
            case "opennebula/" ->
                record(
                        "opennebula-vm",
                        id(rest),
                        text,
                        lease -> Map.of(
                                "lease",
                                Integer.parseInt(lease.substring(0, lease.indexOf(' '))),
                                "digest",
                                lease.substring(lease.indexOf(' ') + 1)));
            case "opennebula-host/" -> record("opennebula-host", id(rest), text, name -> Map.of("name", name));
            default -> record("format-1-note", key, text, any -> Map.of("text", text));
        };
    }

    private static StoredRecord record(String type, String key, String text, Function<String, Map<String, ?>> fields) {
        return new StoredRecord(
                type, key, text.isEmpty() ? new byte[0] : Cbor.write(new TreeMap<>(fields.apply(text))));
    }

    private static String id(String digits) {
        return RecordType.numberKey(Long.parseLong(digits));
    }

    private static Map<String, ?> counter(String last) {
        return Map.of("last", Long.parseLong(last));
    }

    private static Map<String, ?> json(String text) {
        return Json.object(text.getBytes(UTF_8));
    }
}
