import static cudnngen.members.global.members.*;

import cudnngen.members.*;
import org.bytedeco.javacpp.*;

public final class Members {
    public static void main(String[] arguments) {
        flags_t flags = new flags_t().ready(1).level(5).delta(-3).id(7);
        assert flags_digest(flags) == 1 + 50 - 300 + 70000;
        flags.level(9);
        assert flags.ready() == 1 && flags.level() == 1 && flags.delta() == -3;

        kinds_t kinds = new kinds_t();
        kinds_fill(kinds);
        assert kinds.on() && kinds.level() == HIGH && kinds.step() == BACK && kinds.small() == -2;
        assert kinds.wide() == 0xfedcba9876L && kinds.second().getString().equals("two");
        assert new pixel_t().green(63).rgb() == 0x7e0 && new pixel_t().rgb(3).anon1().red() == 3;
        assert mixed_id(new mixed_t().id(9)) == 9;
        for (int i = 0; i < 20; i++) {
            assert encode(new map_t()) == 0 && encode(new map_t(3).position(1)) == 0;
            assert encode(new holder_t().maps(1)) == 0;
        }

        assert config_is_default(CONFIG_INITIALIZER()) == 1;
        assert CONFIG_INITIALIZER().blocking(0).blocking() == 0 && CONFIG_INITIALIZER().blocking() == -1;
        scene_t scene = SCENE_INIT();
        assert scene.note().getString().equals("note") && scene.ratio() == 0.25 && scene.flags().delta() == -3;

        assert lib_version().getString().equals("1.2.3") && lib_debug().get() == 5;
        lib_debug().put(6);
        assert debug_level() == 6 && lib_table().get(3) == 7 && lib_origin().y() == 2;
        assert lib_names().getString(1).equals("b") && lib_renamed().get() == 2;
        assert isAvailable("lib_renamed") && !isAvailable("lib_absent");
    }
}
