package dev.lifecycle.bot.message;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The menus that have led to the one that is shown, which is the last. Each button carries it as its state.
 *
 * <p>As text it is a list of places, and a place is a list of its page, its name and its arguments. Each item of a list is one
 * character for its length, and then its text. Buttons in chats hold that text for good, so the form must stay readable.
 */
record MenuTrail(List<Place> places) {

    /** A page of a menu. */
    record Place(ButtonPayload menu, int page) {}

    /** Past this many characters the earliest places are forgotten. */
    private static final int LONGEST = 500;

    private static final char LENGTH_ZERO = '0';
    private static final Pattern PAGE = Pattern.compile("\\d{1,9}");

    /** A client can send any state. What is no trail is read as an empty one. */
    static MenuTrail read(String state) {
        List<Place> places = new ArrayList<>();
        for (String place : split(state)) {
            List<String> fields = split(place);
            ButtonPayload menu = fields.isEmpty() ? null : ButtonPayload.ofFields(fields.subList(1, fields.size()), 0);
            if (menu == null || !PAGE.matcher(fields.get(0)).matches()) {
                return new MenuTrail(List.of());
            }
            places.add(new Place(menu.withState(""), Integer.parseInt(fields.get(0))));
        }
        return new MenuTrail(places);
    }

    /** Goes back to the menu if it is on the trail, and else on to its first page. */
    MenuTrail goTo(ButtonPayload menu) {
        int known = places.stream().map(Place::menu).toList().indexOf(menu);
        if (known >= 0) {
            return new MenuTrail(places.subList(0, known + 1));
        }
        MenuTrail longer = plus(places, new Place(menu, 0));
        while (longer.places.size() > 1 && longer.write().length() > LONGEST) {
            longer = new MenuTrail(longer.places.subList(1, longer.places.size()));
        }
        return longer;
    }

    int page() {
        return last().page();
    }

    MenuTrail atPage(int page) {
        return plus(places.subList(0, places.size() - 1), new Place(last().menu(), page));
    }

    @Nullable
    MenuTrail parent() {
        return places.size() == 1 ? null : new MenuTrail(places.subList(0, places.size() - 1));
    }

    /** A button that leads to the trail's end. */
    Button button(String label) {
        return new Button.Action(label, last().menu().withState(write()));
    }

    Button carriedBy(Button button) {
        return button instanceof Button.Action action
                ? new Button.Action(action.label(), action.payload().withState(write()))
                : button;
    }

    private Place last() {
        return places.get(places.size() - 1);
    }

    private String write() {
        List<String> written = new ArrayList<>();
        for (Place place : places) {
            List<String> fields = new ArrayList<>(place.menu().fields());
            fields.add(0, Integer.toString(place.page()));
            written.add(join(fields));
        }
        return join(written);
    }

    private static MenuTrail plus(List<Place> places, Place added) {
        List<Place> all = new ArrayList<>(places);
        all.add(added);
        return new MenuTrail(all);
    }

    private static String join(List<String> items) {
        var text = new StringBuilder();
        items.forEach(item -> text.append((char) (LENGTH_ZERO + item.length())).append(item));
        return text.toString();
    }

    private static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            int end = at + 1 + text.charAt(at) - LENGTH_ZERO;
            if (end <= at || end > text.length()) {
                return List.of();
            }
            items.add(text.substring(at + 1, end));
            at = end;
        }
        return items;
    }
}
