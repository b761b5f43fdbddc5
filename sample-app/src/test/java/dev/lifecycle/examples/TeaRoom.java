package dev.lifecycle.examples;

import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

@Component
class TeaRoom {

    private final List<String> teas = List.of("Assam", "Ceylon", "Oolong", "Sencha", "Yunnan");
    private final Set<String> liked = ConcurrentHashMap.newKeySet();

    @OnCommand
    @OnButton
    Menu teas() {
        return Menu.of("teas").list("Our teas", teas, 3, name -> Button.of(name, "tea", name));
    }

    @OnButton
    Menu tea(Sender user, String name) {
        boolean likes = liked.contains(user.id() + name);
        return Menu.of("tea", name)
                .showing(name + ", 100 g")
                .row(Button.toggle("Favourite", likes, "like", name))
                .back("Back");
    }

    @OnButton
    Menu like(Sender user, String name, boolean on) {
        if (on) {
            liked.add(user.id() + name);
        } else {
            liked.remove(user.id() + name);
        }
        return tea(user, name);
    }

    @OnCommand
    @OnButton
    Menu gallery() {
        return Menu.of("gallery").pages(teas.size(), page -> {
            String name = teas.get(page);
            return Reply.text(name).with(Media.photo("https://example.org/" + name + ".jpg"));
        });
    }
}
