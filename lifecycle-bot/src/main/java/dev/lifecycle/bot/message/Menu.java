package dev.lifecycle.bot.message;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A message with pages and submenus, which is redrawn in place. The handler of a button returns it, and is called again for each
 * page. A button whose handler returns another menu opens a submenu.
 *
 * <p>The page and the way back are kept in the buttons, so a menu works after a restart and in any process. Each method changes
 * this menu and returns it. Not thread-safe: make a new one in each call of the handler.
 */
public final class Menu {

    private final ButtonPayload address;
    private final List<List<Button>> rows = new ArrayList<>();
    private IntFunction<Reply> content;
    private int pages = 1;
    private @Nullable String back;

    private Menu(ButtonPayload address) {
        this.address = address;
        this.content = page -> {
            throw new IllegalStateException("Menu '" + address.name() + "' shows nothing: call showing, list or pages");
        };
    }

    /** The menu that the handler of that button returns for those arguments, which are as for {@link Button#of}. */
    public static Menu of(String name, Object... arguments) {
        return new Menu(((Button.Action) Button.of("menu", name, arguments)).payload());
    }

    /** Makes it a single page with that text. */
    public Menu showing(String text) {
        return showing(Reply.text(text));
    }

    /** Makes it a single page with that message. */
    public Menu showing(Reply message) {
        return pages(1, page -> message);
    }

    /** Makes it that text above a button for each item, one to a row. The function is called only for the page that is shown. */
    public <T> Menu list(String text, List<T> items, int perPage, Function<? super T, ? extends Button> button) {
        if (perPage < 1) {
            throw new IllegalArgumentException("A page holds at least one item");
        }
        return pages((int) ((items.size() + (perPage - 1L)) / perPage), page -> {
            int from = page * perPage;
            List<T> shown = items.subList(from, from + Math.min(perPage, items.size() - from));
            return Reply.text(text).rows(shown.stream().map(button).toList(), 1);
        });
    }

    /**
     * Gives it that many pages, each with a text, file and buttons of its own.
     *
     * @param page is called for the page that is shown, counted from 0. If there are no pages, it is called with 0.
     */
    public Menu pages(int count, IntFunction<Reply> page) {
        pages = Math.max(1, count);
        content = page;
        return this;
    }

    /** Adds a row of buttons that every page has, below those that turn the page. */
    public Menu row(Button... buttons) {
        rows.add(List.of(buttons));
        return this;
    }

    /** Ends it with a button to the menu, and its page, that it was opened from. If there is none, the button is left out. */
    public Menu back(String label) {
        ReplyRules.label(label);
        back = label;
        return this;
    }

    /** The name of the button whose handler draws it. */
    public String name() {
        return address.name();
    }

    /** Its first page as a new message, as for a {@link Messenger}. */
    public Reply draw() {
        return draw(null);
    }

    /**
     * The page that a press leads to, in the place of the pressed message. The bot calls this for a menu that a handler returns. If
     * the page is gone, as the list has become shorter, it is the last one.
     *
     * @param pressed null if there is no press
     */
    public Reply draw(@Nullable ButtonPayload pressed) {
        MenuTrail found = MenuTrail.read(pressed == null ? "" : pressed.state()).goTo(address);
        int page = Math.min(found.page(), pages - 1);
        MenuTrail trail = found.atPage(page);
        Reply reply = content.apply(page).mapButtons(trail::carriedBy);
        if (pages > 1) {
            // The pages go round, so that these three never move.
            reply = reply.row(
                    trail.atPage(Math.floorMod(page - 1, pages)).button("‹"),
                    trail.button((page + 1) + "/" + pages),
                    trail.atPage((page + 1) % pages).button("›"));
        }
        for (List<Button> row : rows) {
            reply = reply.row(row.stream().map(trail::carriedBy).toArray(Button[]::new));
        }
        MenuTrail parent = trail.parent();
        if (back != null && parent != null) {
            reply = reply.row(parent.button(back));
        }
        return pressed == null ? reply : reply.replacing();
    }
}
