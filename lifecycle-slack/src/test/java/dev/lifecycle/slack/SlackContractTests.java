package dev.lifecycle.slack;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.test.AdapterContract;
import dev.lifecycle.test.ChatDriver;
import dev.lifecycle.test.FakeSlack;

class SlackContractTests extends AdapterContract {

    private FakeSlack slack;

    @Override
    protected ChatDriver startDriver() {
        slack = FakeSlack.start();
        slack.enforceLimits();
        return slack;
    }

    @Override
    protected Adapter newAdapter() {
        return new SlackAdapter(SlackFixture.optionsFor(slack).appToken(slack.appToken()));
    }
}
