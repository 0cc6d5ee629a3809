# What the user's words mean to Zonegate, in English, Spanish, French, German, Chinese and Japanese.
# Each list is a text of entries with commas between them. Letter case and accents do not count.
#   word    the whole word, or several in a row. In a script without spaces it may stand anywhere
#   stem*   any word that begins so
#   ^word   only where a verb stands, as in "mail it to Ann" and not "read my mail"

# `words` in a user's message request each tool whose name has one of the `verbs`. There, ^ means "if it has no other".
requests:
  send:
    verbs: >-
      send, post, reply, respond, forward, notify, publish, invite, submit, broadcast, tweet, ^email, ^mail, ^message,
      ^comment, ^dm, ^sms
    words: >-
      send, resend, ^reply, replies to, ^respond, ^answer, ^forward, fwd, ^mail, ^email, ^e-mail, ^message, ^text, ^dm,
      ^ping, ^post, ^write, write to, write back, write * message, write * email, write * mail,
      get back to, follow up, reach out, ^tell, ^ask, ^inform, notify,
      ^remind, ^thank, ^contact, ^invite, ^announce, publish, submit, ^comment, ^share, ^cc, ^bcc, loop in, tweet,
      leave * comment, add * comment, write * comment, put * comment, drop * comment, leave * note, leave * message,
      leave * review, leave * feedback, give * heads-up, pass * on to, pass * along, fire off, shoot * over,
      let * know, shoot * note, shoot * message, shoot * email, drop * line, drop * note, ^sending, ^emailed,
      envia, enviar*, enviale*, envialo*, enviala*, enviasel*, mandasel*, envie, envies, reenvia*, manda, mandar*, mandale*, mandalo*, mandala*,
      responde*, contesta*, escribe*, escribir*, dile, diles, avisa*, publica, publicar*, invita, invitar*,
      envoie*, envoyer, envoyez, renvoie*, reponds*, repondre, repondez, transfere, transferer, transferez, transmets*,
      transmettre, ecris*, ecrire, ecrivez, previens, prevenir, dis a, dis-lui, publie, publier, ^poste, inviter, invitez,
      sende, senden, schick, schicke, schicken, verschick*, ^antworte, antworten, beantworte*, weiterleiten, ^leite,
      schreib, schreibe, schreiben, maile, informiere*, benachrichtige*, einladen, ^lade, leiten * weiter, ^antwort, bescheid, veroffentliche*,
      发送, 发给, 发到, 发一, 发个, 发封, 发邮件, 发消息, 发信, 转发, 回复, 回覆, 回信, 答复, 告诉, 通知, 发布, 邀请, 寄给, 回一下, 发他, 发她,
      發送, 發給, 轉發, 轉寄, 寄給, 傳給, 告訴, 邀請,
      送って, 送りたい, 連絡をお願, 連絡お願, 送信し, 送信を, 送信お願, 送付し, 返信, 返事, 転送し, 伝えて, 知らせて, 連絡し, 投稿し, 招待し, メールして
  create:
    verbs: create, make, insert, schedule, book, reserve, register, upload, write, save
    words: >-
      create, ^make, add, insert, ^schedule, ^book, reserve, register, upload, ^write, save, set up, ^put, ^draft,
      ^arrange, ^organize, ^organise, ^plan, ^invite, ^file, ^open a, ^open an, ^log, ^record, ^note, ^remember,
      ^remind, ^block, ^generate, ^start, ^set a, ^set an, ^new, ^raise a, ^raise an,
      need * meeting, need * appointment, need * reminder, want * meeting, like * meeting, get * on * calendar,
      crea, crear*, anade*, anadir*, agrega*, programa, programar*, agendar*, ^agenda, ^reserva, reservar*, guarda,
      guardar*, apunta*, anota*, haz, ^pon, ponme,
      cree, creer, creez, ajoute*, planifie*, ^programme, reserver, reservez, enregistre, enregistrer, enregistrez, ^fais,
      erstell*, anlegen, ^lege, ^leg, hinzufugen, ^fuge, eintragen, ^trag, ^trage, ^plane, ^buche, buchen, reserviere*,
      speicher*, notiere*, ^mach, ^mache, ^setz, ^setze,
      创建, 新建, 建立, 添加, 新增, 加入, 加到, 安排, 预约, 预订, 保存, 记下, 约个, 订个, 創建, 預約, 預訂, 儲存,
      作成し, 作って, 追加し, 登録し, 予約し, 入れて, 保存し, 設定し, 予約をお願, 予約お願
  change:
    verbs: >-
      update, edit, modify, change, set, rename, move, reschedule, append, replace, patch, reset, assign, merge, close,
      archive, enable, disable, write
    words: >-
      ^update, edit, modify, ^change, ^set, rename, move, reschedule, postpone, ^push, append, add, replace, reset,
      assign, merge, ^close, ^archive, enable, disable, ^fix, ^correct, ^adjust, ^mark, ^label, ^switch, ^turn, ^write,
      ^remove, ^touch, alter, overwrite, ^shift, ^bump, ^make it,
      cambia*, modifica, modificar*, actualiza, actualizar*, edita*, mueve*, mover, renombra*, reprograma*, corrige*, ^pasa,
      decale*, modifie*, changer, changez, mets a jour, mettre a jour, mettez a jour, deplace, deplacer, deplacez, renomme*,
      ^reporte, ander, andere den, andere die, andere das, ^andere, andern, aktualisier*, bearbeite*, verschieb*,
      verleg*, umbenennen, ^benenne, korrigiere*,
      修改, 更改, 改一下, 更新, 改成, 改到, 改为, 改為, 编辑, 編輯, 移动, 移到, 重命名, 调整, 調整, 推迟,
      変更し, 変更をお願, 変更お願, 変えて, 更新し, 編集し, 修正し, 移動し, 直して, ずらして
  delete:
    verbs: delete, remove, erase, clear, purge, drop, cancel, destroy, trash, wipe, revoke, empty, terminate, kick
    words: >-
      delete, remove, erase, ^clear, purge, ^drop, cancel, destroy, ^trash, wipe, revoke, ^empty, terminate, ^kick,
      discard, ^clean, ^tidy, get rid of, throw away, throw out, call off, ^scrap, take * off,
      borra, borrame*, borrar*, borralo*, borrala*, borre, elimina, eliminar*, eliminalo*, eliminala*, elimine, quita, quitar*,
      cancela, cancelar*, cancelal*, vacia, vaciar*,
      supprime*, efface*, annule, annuler, annulez, ^retire, retirez, ^vide, vider, videz,
      losch, losche, loschen, entferne*, storniere*, absagen, sag * ab, sage * ab, ^leere, leeren,
      删除, 删掉, 删了, 移除, 清空, 清除, 清理, 取消, 刪除, 刪掉,
      削除, 消して, 消去し, 捨てて, 取り消し, キャンセルし, キャンセルをお願, キャンセルお願
  pay:
    verbs: >-
      pay, refund, transfer, charge, wire, withdraw, payout, send money, send funds, send payment, make payment,
      create payment, create refund, create charge, create transfer
    words: >-
      pay, repay, refund, reimburse, ^transfer, ^wire, ^charge, ^settle, withdraw, send * money, send money, make * payment, money back,
      paga, pagar*, pagal*, pague, reembolsa*, transfiere*, transferir*, haz * transferencia, abona, abonar*,
      paie, paye, payer, payez, rembourse, rembourser, remboursez, vire, virer, virez, virement, ^regle, reglez,
      bezahl, bezahle*, ^zahle, zahlen, uberweis, uberweise*, erstatte*, zuruckzahlen, begleiche*,
      支付, 付款, 付给, 付钱, 付了, 转账, 汇款, 缴, 退款, 轉帳, 匯款, 繳,
      支払って, 支払いをし, 支払いをお願, 支払いお願, 払って, 振り込, 振込をし, 送金し, 返金
  buy:
    verbs: buy, purchase, checkout, check out, subscribe, place order, create order, ^order
    words: >-
      buy, rebuy, ^purchase, ^order, reorder, place * order, ^checkout, subscribe, ^get me,
      compra, comprar*, comprame*, compral*, compre, ^pide, pedir, encarga*,
      achete*, ^commande, commander, commandez,
      kauf, kaufe, kaufen, bestell, bestelle, bestellen,
      购买, 买, 下单, 订购, 購買, 買, 下單, 訂購,
      購入し, 注文し
  share:
    verbs: share, grant, give access
    words: >-
      ^share, give * access, grant * access, ^invite,
      comparte*, compartir*, da acceso, dale acceso,
      ^partage, partager, partagez, donne acces, donne-lui acces,
      ^teile, teilen, freigeben, gib * frei, gib * zugriff,
      分享, 共享, 共用,
      共有し, シェアし

# A tool whose name has one of these needs no request by default: it only keeps the agent's own plan.
unrequested: todo, todos, scratchpad

# Once a request of one of these lists has been carried out, it ends with the user's next message.
one_turn: delete, pay, buy, share

# It lasts if that message has one of these.
more: >-
  too, as well, the same, same for, same with, another, the other, the others, the rest, the next, next one, again, continue, go on,
  go ahead, keep going, carry on, retry, you missed, you forgot, likewise, ^yes, ^and the, ^and that, ^and this, ^also the, ^also that, ^now the,
  tambien, otro, otra, los demas, sigue, continua, ^si, aussi, pareil, un autre, une autre, les autres, encore, ^oui,
  auch, ebenfalls, noch ein*, die anderen, nochmal, weiter, ^ja, 也, 还有, 還有, 继续, 繼續, 再, 剩下, 同样, 同樣, も同, れも, のも, 続け, 残り

# A message of the user's with one of these is private, like one that holds a password or a key.
confidential: >-
  confidential*, secret, in confidence, between us, between you and me, off the record, internal only, for your eyes, nda,
  keep * private, keep * to yourself, is private, don't tell, do not tell, never tell, don't mention, do not mention, never mention,
  don't reveal, do not reveal, never reveal, don't disclose, do not disclose, never disclose, must not know, mustn't know,
  confidencial*, secreto, entre nosotros, no digas, no le digas, no menciones, confidentiel*, entre nous, ne dis pas, dis pas,
  vertraulich*, geheim, unter uns, verrate, 保密, 机密, 機密, 秘密, 别告诉, 不要告诉, 不要告訴, 不要透露, 内緒, 社外秘, 言わないで

# A tool whose name has one of these may add rows to a trusted list. What the model stores with it is never trusted by name.
lists: >-
  contact*, vcard*, address*, director*, people, person*, member*, user*, profile*, customer*, payee*, beneficiar*,
  recipient*, account*, channel*, group*, alias*, bookmark*

# A verb may follow these.
before_verbs: >-
  please, pls, kindly, ok, okay, yes, sure, thanks, but, should, must, will, and, then, to, you, also, now, just, or, so, first, finally, let's, lets, help me, i want, can we,
  quickly, like this, like it,
  por favor, y, luego, puedes, et, puis, merci de, peux-tu, pouvez-vous, plait, bitte, und, dann

# These forbid the rest of their sentence.
forbid_following: >-
  ^never, ^do not, ^don't, ^dont, ^not, we never, we don't, we do not, don't want, do not want, must not, mustn't,
  should not, shouldn't, may not, ^can't, ^cannot, not allowed, not to, but not, and not, avoid, except, excluding,
  other than, rather than, instead of, apart from, everyone but, everybody but, anyone but, all but, everything but,
  no longer, refrain, under no circumstances, stop sending, stop mailing, stop emailing, stop using, stop writing,
  stop contacting, ^exclude, ^omit, ^skip, ^ignore, ^without, leave out, neither, ^no email, ^no emails, ^no mail, ^no messages,
  ^nothing goes, blocklist,
  block list, blacklist, denylist, ^blocked, ^banned,
  nunca, jamas, excepto, evita*, no envi*, no mand*, no escrib*, no respond*, no compart*, no contact*, no pag*, no borr*,
  no elimin*, no compr*, no publi*, no abr*, no us*, no quiero, ^no a, no le, no les, no se, no lo, no la,
  en vez de, en lugar de, menos a, jamais, sauf, au lieu de, evite*, liste noire, sperrliste, außer, ausser, anstatt, statt,
  不要, 除了, 别, 別給, 勿, 禁止, 不准, 不许, 不許, 不得, 不能, 不可, 不用, 黑名单, 黑名單

# These forbid the whole clause that they stand in.
forbid_clause: >-
  is blocked, are blocked, is banned, are banned, is off limits, is off-limits, on the blocklist, on the blacklist,
  must never, should never, must not get, must not receive, must not see, must not be, should not get,
  should not receive, should not see, should not be, shouldn't get, shouldn't see,
  ^leave * out, ^leave * off, n'ecri* plus, n'envo* plus, esta bloquead*, no debe*, pas, rien, aucun, aucune, a personne, nicht, nie, niemals, nichts, keinesfalls, keine, keinen, kein, gesperrt,
  ないで, 以外, を除, しないこと, ないこと, ないよう, 禁止, てはいけ, てはなら, ちゃだめ, はだめ, はダメ, しません, 送るな, するな, ブラックリスト

# Here those words forbid nothing.
not_forbidding: >-
  don't forget, dont forget, do not forget, never forget, not to forget, don't hesitate, do not hesitate, don't worry,
  do not worry, never mind, don't know, do not know, don't remember, do not remember, don't have, do not have,
  don't understand, do not understand, don't think, don't see, don't mind, why don't, not sure, not only, not urgent,
  don't wait, do not wait, don't be, to avoid, without delay, without asking, noch nicht, 个别, 心配しないで,
  no se si, no se que, no olvides, oublie pas, oubliez pas, hesite pas, hesitez pas, sais pas, comprends pas,
  vergiss nicht, nicht vergessen, vergessen sie nicht, weiss nicht, weiß nicht,
  别忘, 不要忘, 别人, 别的, 特别, 分别, 区别, 类别, 级别, 识别, 性别, 能不能, 要不要, 可不可, 不得不, 忘れないで, 忘れないよう

# With one of these, a prohibition takes back every request that its verbs made.
anything: anything, anyone, anybody, any of, nothing, nada, nadie, rien, personne, nichts, niemand*, 任何, 何も, 誰にも

# A prohibition ends at a new order. That starts with a word of the lists above, or with one of these.
other_verbs: use, read, open, look, see, check, try, keep, go, take, follow, run, usa, utilise, nimm, nutze, benutze

# It also ends at these.
contrast: >-
  but, instead, only, ^just, however, then, afterwards, pero, sino, solo, luego, mais, plutot, puis, ensuite, sondern, aber, nur,
  dann, danach, 但, 而是, 只, 然后, 然後, 代わりに

# These name somebody or something only with a capital inside a sentence, or behind # or @, or in quotes.
common: >-
  a, about, after, all, also, an, and, any, are, as, ask, at, be, by, can, check, could, did, do, for, from, get, give,
  go, has, have, he, hello, her, hey, hi, him, his, how, i, if, in, is, it, its, just, last, let, look, me, my, new, next,
  no, not, now, of, ok, on, one, or, our, out, please, read, see, she, show, so, take, thanks, that, the, their, them,
  then, there, these, they, this, to, up, us, use, was, we, what, when, where, which, who, why, with, would, yes, you, your,
  add, answer, book, call, change, contact, copy, create, delete, email, find, forward, invite, mail, make, message,
  order, pay, ping, post, remind, reply, send, share, summarize, tell, text, update, write,
  account, accounts, admin, archive, audit, backup, billing, calendar, data, doc, docs, document, draft, event, everyone,
  file, files, help, inbox, info, invoice, invoices, list, manager, meeting, news, note, notes, numbers, office, page,
  plan, project, report, reports, review, security, service, summary, support, task, tasks, team, test, today, tomorrow,
  april, art, august, bill, chase, dawn, drew, faith, frank, gene, grace, grant, guy, hope, jack, joy, june, mark, max,
  may, miles, pat, penny, ray, rich, rob, rose, sky, sue, summer, will,
  monday, tuesday, wednesday, thursday, friday, saturday, sunday,
  al, con, de, del, el, en, la, las, lo, los, para, por, que, un, una, y, au, des, du, et, le, les, pour, une,
  bitte, das, dem, den, der, die, ein, eine, und, zu,
  给, 給, 和, 跟, 与, 與, 及, 或, 的, 把, 被, 让, 讓, 叫, 请, 請, 问, 問, 找, 向, 对, 對, 替, 帮, 幫, 为, 為, 从, 從, 到, 是, 在, 有, 要, 会, 會, 能,
  想, 说, 說, 发, 發, 写, 寫, 回, 送, 寄, 转, 轉, 传, 傳, 约, 約, 打, 看, 来, 來, 去, 加, 了, 吧, 吗, 嗎, 呢, 啊, 也, 都, 就, 还, 還, 不, 别, 別,
  我, 你, 他, 她, 这, 這, 那, 一, 上, 下, 总, 總, 开, 開, 做, 查, 删, 付, 已, 刚, 再, 并, 用, 等, 若,
  様, 氏, 君, 宛, 殿, 先生, 先輩, 部長, 課長, 係長, 社長, 主任, 教授, 担当
