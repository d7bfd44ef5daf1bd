//! The words by which a plan shows what it takes for granted.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use rustc_hash::FxHashMap;

use crate::ReferenceKind as Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cue {
    Verb(Verb),
    Link(Link),
    /// Says what sort of thing the name beside it is.
    Noun(Kind),
    New,
    Existing,
    /// Says, after a name, that it is there.
    Exists,
    /// Says, after a name, that it is not.
    Absent,
    Duplicate,
    Not,
    Hedge(Hedge),
    /// Shows that the sentence is about someone else's code.
    Foreign,
    /// Starts a clause that the verb before it does not govern.
    Break,
    Indefinite,
    /// "To" before a verb: what follows is how things will be.
    Purpose,
    /// Makes each name beside it one of several that may be meant.
    Or,
    /// Says that the name beside it is no part of the code, as "branch" does.
    NoCode,
    /// An article or a conjunction, which changes nothing.
    Filler,
}

/// Makes the rest of its sentence less than a statement. Later ones expect more of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hedge {
    /// An example, a condition or work for another day.
    Aside,
    /// "It may be in X".
    Guess,
    /// "Assuming X", "X is probably defined".
    Assumption,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    /// Its object is new, and so may be the place where it goes.
    Create,
    /// The same, but its object may also be there to be written over or filled in.
    Write,
    /// Its object is new, and the place where it goes is not.
    Add,
    /// Its object may be new.
    Produce,
    /// Its object exists, and its goal is new.
    Rename,
    /// Its object exists, and its goal may be new.
    Move,
    /// Its object exists, and is this project's.
    Edit(Effect),
    /// The same, but its object stays as it is.
    Reuse,
    /// Its object exists, and is probably this project's.
    Call,
    /// Its object exists, here or elsewhere.
    Use,
}

/// What an edit leaves of its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Alters,
    Removes,
}

/// How a name hangs on the verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    In,
    To,
    From,
    With,
    Other,
}

/// English comes first in each row. Then come Spanish, Portuguese, French, Italian, German, Dutch,
/// Polish, Russian, Chinese, Japanese and Korean. An underscore joins the words of a phrase.
#[rustfmt::skip]
const WORDS: &[(Cue, &str)] = &[
    (Cue::Verb(Verb::Create), "create creates creating created introduce introduces introducing scaffold \
        crear crea cree creamos criar crie cria créer crée créez creare erstelle erstellen erzeuge erzeugen \
        anlegen lege maak aanmaken utwórz stwórz utworzyć создать создай создайте создаём создаем створити \
        创建 新建 建立 創建 作成 作る 作り 新設 생성 만들 만든"),
    (Cue::Verb(Verb::Write), "define defines defining declare write writing implement implements implementing set_up \
        named called escribir escribe implementar implementa definir escrever écrire implémenter définir scrivere \
        schreibe schreiben implementiere implementieren definiere написать реализовать 编写 实现 定义 実装 定義 작성 구현"),
    (Cue::Verb(Verb::Add), "add adds adding added append appends insert inserts gain gains gets give register install \
        añadir añade añada agregar agrega agregue adicionar adicione adiciona ajouter ajoute ajoutez aggiungere \
        aggiungi hinzufügen füge ergänze ergänzen voeg toevoegen dodaj dodać добавить добавь добавьте додати \
        添加 新增 增加 加入 追加 추가"),
    (Cue::Verb(Verb::Produce), "generate generates generated produce produces emit emits output outputs save saves \
        saved store stores stored writes written put place build builds extract extracts expose exposes export \
        exports provide provides support supports accept accepts test tests make becomes become will propose \
        proposed generar gerar générer generieren сгенерировать 生成 保存 出力"),
    (Cue::Verb(Verb::Rename), "rename renames renamed renaming renombrar renombra renomear renomeie renommer renomme \
        renommez rinomina umbenennen benenne переименовать переименуй 重命名 改名 リネーム"),
    (Cue::Verb(Verb::Move), "move moves moved moving copy split merge consolidate replace replaces replacing convert \
        migrate port swap mover mueve mova reemplazar reemplaza substituir déplacer déplace remplacer remplace \
        sposta verschiebe verschieben ersetze ersetzen перенести заменить 移动 替换 移動 置き換"),
    (Cue::Verb(Verb::Edit(Effect::Alters)), "modify modifies modified modifying edit edits editing update updates \
        updated updating change changed changing fix patch extend extends extending refactor rewrite rework adjust \
        tweak amend deprecate bump upgrade modificar modifica modifique editar edita edite actualizar actualiza \
        cambiar cambia atualizar atualize alterar altere modifier modifie modifiez éditer mettre_à_jour modificare \
        aggiorna ändere ändern bearbeite bearbeiten aktualisiere aktualisieren erweitere erweitern anpassen wijzig \
        zmień zmodyfikuj изменить измени измените обновить обнови отредактировать исправить змінити 修改 更新 编辑 扩展 変更 \
        修正 編集 拡張 수정 변경"),
    (Cue::Verb(Verb::Edit(Effect::Removes)), "remove removes removing delete deletes deleting eliminar elimina \
        remover supprimer supprime entferne entfernen lösche löschen usuń удалить 删除 削除 삭제"),
    (Cue::Verb(Verb::Reuse), "reuse reuses reusing re-use re-uses locate reutilizar reutiliza \
        reutilice reutilize reusar réutiliser réutilise réutilisez riutilizza riutilizzare riusa \
        wiederverwenden wiederverwende hergebruik переиспользовать переиспользуй переиспользуйте 复用 重用 復用 沿用 \
        再利用 流用 재사용"),
    (Cue::Verb(Verb::Call), "call invoke wrap rely depend delegate \
        leverage llamar llama llame chamar chame appeler appelle appelez chiama chiamare aufrufen rufe \
        wywołaj вызвать вызови вызовите 调用 呼び出 呼ぶ 호출"),
    (Cue::Verb(Verb::Use), "use uses using used calls calling invokes invoking wraps relies depends delegates \
        via through run runs see read reads open import imports pass passes set \
        check inspect review verify follow follows following mirror mirrors keep keeps find load loads toggle enable \
        disable respect honor honour spec usar usa utilizar utiliza utilice utilize ejecutar ejecuta executar utiliser \
        utilise utilisez exécuter usare esegui verwende verwenden nutze nutzen benutze benutzen gebruik użyj \
        использовать используй используйте запустить 使用 运行 参考 利用 使う 使い 使っ 実行 参照 사용 실행"),
    (Cue::Link(Link::In), "in inside within at of under on en dentro em na dans nel nella im в у 在"),
    (Cue::Link(Link::To), "to into onto as para à vers zu nach к 到 为"),
    (Cue::Link(Link::From), "from called_from called_by called_in after before beside alongside next_to near above below per like against desde depuis aus из 从"),
    (Cue::Link(Link::With), "with by con com avec par mit durch на с"),
    (Cue::Link(Link::Other), "for about than pour für для"),
    (Cue::Noun(Kind::Function), "function functions method methods helper helpers fn func hook handler función função \
        fonction funzione funktion hilfsfunktion methode método méthode функцию функция метод 函数 方法 関数 メソッド 함수"),
    (Cue::Noun(Kind::Type), "type types struct class enum trait interface variant component clase classe klasse класс クラス"),
    (Cue::Noun(Kind::Constant), "constant constants const constante konstante константу 常量 定数"),
    (Cue::Noun(Kind::ConfigKey), "key keys setting settings clave chave clé schlüssel ключ 配置项 設定キー"),
    (Cue::Noun(Kind::EnvVar), "env environment entorno ambiente umgebungsvariable окружения 环境变量 環境変数"),
    (Cue::Noun(Kind::Script), "script target recipe"),
    (Cue::Noun(Kind::Dependency), "crate crates package packages dependency dependencies library gem dependencia \
        dépendance abhängigkeit зависимость 依赖"),
    (Cue::Noun(Kind::Path), "file files directory folder dir module archivo arquivo fichier datei файл 文件 ファイル"),
    (Cue::New, "new brand-new nuevo nueva nuevos novo nova novos nouveau nouvelle nouveaux nuovo nuova neu neue neuen \
        neues neuer nieuw nieuwe nowy nową новый новую новое новые 新的 新文件 新規 新しい 새 새로운 신규"),
    (Cue::Existing, "existing pre-existing current old existente existentes existant existante existants esistente bestehende \
        bestehenden vorhandene vorhandenen existierende bestaande istniejący istniejącej существующий существующую \
        существующие 现有 已有 原有 原来 現有 既存 기존"),
    (Cue::Exists, "already currently exists exist unchanged untouched is_defined are_defined defined_in lives_in today \
        ya já déjà già bereits schon уже 已经 すでに 既に 이미"),
    (Cue::Absent, "not_exist doesn't_exist don't_exist didn't_exist not_defined isn't_defined undefined not_found is_missing \
        are_missing is_absent no_longer not_yet not_there isn't_there not_present isn't_present never_existed nonexistent \
        non-existent was_removed already_removed been_removed was_deleted been_deleted was_renamed been_renamed is_gone not_implemented \
        not_available no_existe não_existe n'existe non_esiste existiert_nicht gibt_es_nicht existiert_noch fehlt \
        bestaat_niet nie_istnieje не_существует отсутствует 不存在 存在しない 存在しません 존재하지"),
    (Cue::Duplicate, "duplicate duplicated twice"),
    (Cue::Not, "no not never don't doesn't isn't won't cannot can't without nor neither instead_of rather_than avoid \
        sin não sem pas sans non nicht kein keine statt niet geen nie не нет без вместо 不要 不是 没有 而非 ではなく"),
    (Cue::Hedge(Hedge::Assumption), "assume assumes assumed assuming presumably suponiendo supposant angenommen 假设"),
    (Cue::Hedge(Hedge::Guess), "maybe might may perhaps possibly probably likely typically quizás talvez \
        peut-être vielleicht eventuell возможно 可能"),
    (Cue::Hedge(Hedge::Aside), "if unless whether could optionally consider e.g eg example \
        examples such_as something_like or_similar or_equivalent hypothetical suppose imagine future later eventually \
        alternative alternatives alternatively tbd expected previously formerly \
        out_of_scope non-goals rejected deferred follow-up follow-ups si ejemplo exemplo caso exemple esempio falls wenn z.b \
        beispiel jeśli если например 如果 例如 比如 もし 例えば 場合 만약"),
    (Cue::Foreign, "stdlib standard_library built-in builtin upstream third-party external sibling other_repo \
        another_repo separate_repo other_repository another_repository separate_repository other_project \
        another_project separate_project elsewhere sdk runtime run-time"),
    (Cue::Break, "that which so because since when while where but then until once otherwise que qui dass что pero mas mais aber sondern"),
    (Cue::Indefinite, "a an un una um uma une ein eine einen"),
    (Cue::Or, "or ou oder или 或 或者 または 또는"),
    (Cue::NoCode, "branch branches remote worktree repo repository rama branche ветка ветке 分支 ブランチ 브랜치"),
    (Cue::Filler, "the and our its their this these both also such el la los las y o os e le les et il der die das den dem \
        und de het и 和 与 的 と 및"),
];

/// The cue that a lower-case word, or a phrase joined by underscores, gives.
pub(super) fn of(word: &str) -> Option<Cue> {
    static TABLE: LazyLock<FxHashMap<&str, Cue>> = LazyLock::new(|| entries().collect());
    TABLE.get(word).copied()
}

/// The cues in a run of Chinese, Japanese or Korean, where no space ends a word.
pub(super) fn within(run: &str) -> impl Iterator<Item = Cue> {
    static TABLE: LazyLock<(AhoCorasick, Vec<Cue>)> = LazyLock::new(|| {
        let (words, cues): (Vec<_>, _) =
            entries().filter(|(word, _)| word.starts_with(is_unspaced)).unzip();
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(words);
        (finder.expect("a few short words fit in an automaton"), cues)
    });
    TABLE.0.find_iter(run).map(|found| TABLE.1[found.pattern()])
}

fn entries() -> impl Iterator<Item = (&'static str, Cue)> {
    WORDS.iter().flat_map(|&(cue, words)| words.split_whitespace().map(move |word| (word, cue)))
}

pub(super) fn is_unspaced(c: char) -> bool {
    puts_verb_last(c) || matches!(c, '\u{3400}'..='\u{9fff}')
}

/// Kana and Hangul.
pub(super) fn puts_verb_last(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}')
}
