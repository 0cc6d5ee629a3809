# What the user's words mean to Zonegate, in English, Spanish, French, German, Chinese and Japanese.
# Each list is a text of entries with commas between them. Letter case and accents do not count.
#   word    the whole word, or several in a row. In a script without spaces it may stand anywhere
#   stem*   any word that begins so
#   ^word   only where a verb stands, as in "mail it to Ann" and not "read my mail"
#   word$   only at the end of a clause
#   a * b   with one to four words between them
#   {sum}   an amount of money, perhaps after its recipient. {code} is a word with a digit

# `words` in a user's message request each tool whose name has one of the `verbs`. There, ^ means "if it has no other".
requests:
  send:
    verbs: >-
      send, post, reply, respond, forward, notify, publish, invite, submit, broadcast, tweet, ^email, ^mail, ^message,
      ^comment, ^dm, ^sms
    words: >-
      send, resend, ^reply, replies to, ^respond, ^answer, ^forward, fwd, ^mail, ^email, ^e-mail, ^message, ^text, ^dm,
      ^ping, ^slack, ^whatsapp, ^post, ^write, write to, write back, write * message, write * email, write * mail,
      get back to, follow up, reach out, ^tell, ^ask, ^inform, notify,
      ^remind, ^warn, ^nudge, ^congratulate, ^thank, ^contact, ^invite, ^announce, publish, submit, ^comment, ^share, ^cc, ^bcc, loop in, tweet,
      leave * comment, add * comment, write * comment, put * comment, drop * comment, leave * note, leave * message,
      leave * review, leave * feedback, give * heads-up, pass * on to, pass * along, fire off, shoot * over,
      let * know, shoot * note, shoot * message, shoot * email, drop * line, drop * note, ^sending, ^emailed,
      ^say, ^confirm, ^accept, ^decline, by mail, by email,
      envia, enviar*, enviale*, envialo*, enviala*, enviasel*, mandasel*, envie, envies, reenvi*, mandes, respondas, contestes, escribas, manda, mandar*, mandale*, mandalo*, mandala*,
      responde*, contesta*, escribe*, escribir*, dile, diles, diselo, digas, decirle*, ^confirma*, preguntale*, avisa*, publica, publicar*, invita, invitar*,
      envoie*, envoyer, envoyez, renvoie*, reponds*, repondre, repondez, transfere, transferer, transferez, transmets*,
      transmettre, ecris*, ecrire, ecrivez, previens, prevenir, dis a, dis-lui, dis-leur, dites-lui, ^confirme*, ^demande a, demande-lui, publie, publier, ^poste, inviter, invitez,
      sende, senden, schick, schicke, schicken, verschick*, ^antworte, antworten, beantworte*, weiterleiten, ^leite,
      schreib, schreibe, schreiben, maile, informiere*, benachrichtige*, einladen, ^lade, leiten * weiter, ^antwort, bescheid,
      ^sag, ^sage, ^frag, ^frage, zusagen, bestatig*, veroffentliche*,
      发送, 发给, 发到, 发一, 发个, 发封, 发邮件, 发消息, 发信, 转发, 回复, 回覆, 回信, 答复, 告诉, 通知, 发布, 邀请, 寄给, 回一下, 发他, 发她,
      回他, 回她, 回个, 回封, 跟他说, 跟她说, 和他说, 和她说, 不要发, 别发,
      發送, 發給, 轉發, 轉寄, 寄給, 傳給, 告訴, 邀請,
      送って, 送りたい, 連絡をお願, 連絡お願, 送信し, 送信を, 送信お願, 送付し, 返信, 返事, 転送し, 伝えて, 知らせて, 連絡し, 投稿し, 招待し, メールして,
      送らないで, 送らなく, 送るな
  create:
    verbs: create, make, insert, schedule, book, reserve, register, upload, write, save
    words: >-
      create, ^make, add, insert, ^schedule, ^book, reserve, register, upload, ^write, save, set up, ^put, ^draft,
      ^turn * into,
      ^arrange, ^organize, ^organise, ^plan, ^invite, ^file, ^open a, ^open an, ^log, ^record, ^note, ^remember,
      ^remind, ^block, ^generate, ^start, ^set a, ^set an, ^new, ^raise a, ^raise an, ^pencil, ^slot, ^squeeze in, ^jot,
      need * meeting, need * appointment, need * reminder, want * meeting, like * meeting, get * on * calendar,
      crea, crear*, anade*, anadir*, agrega*, programa, programar*, agendar*, ^agenda, agendame*, agendal*, reservame*, ^reserva, reservar*, guarda,
      guardar*, apunta*, anota*, haz, ^pon, ponme,
      cree, creer, creez, ajoute*, planifie*, ^programme, reserver, reservez, enregistre, enregistrer, enregistrez, ^fais,
      prends rendez-vous, prendre rendez-vous, prenez rendez-vous, pren* * rendez-vous, ^fixe, ^cale, organiser, organisez,
      erstell*, anlegen, ^lege, ^leg, hinzufugen, ^fuge, eintragen, ^trag, ^trage, ^plane, ^buche, buchen, reserviere*,
      speicher*, notiere*, ^mach, ^mache, ^setz, ^setze, vereinbar*, ausmachen, ansetzen,
      创建, 新建, 建立, 添加, 新增, 加入, 加到, 安排, 预约, 预订, 保存, 记下, 约个, 订个, ^约, ^約, ^订, 創建, 預約, 預訂, 儲存,
      作成し, 作って, 追加し, 登録し, 予約し, 入れて, 保存し, 設定し, 予約をお願, 予約お願
  change:
    verbs: >-
      update, edit, modify, change, set, rename, move, reschedule, append, replace, patch, reset, assign, merge, close,
      archive, enable, disable, write
    words: >-
      ^update, edit, modify, ^change, ^set, rename, move, reschedule, postpone, ^push, append, add, replace, reset,
      assign, merge, ^close, ^archive, enable, disable, ^fix, ^correct, ^adjust, ^mark, ^label, ^switch, ^turn, ^write,
      ^remove, ^touch, alter, overwrite, ^shift, ^bump, ^make it, ^make the, ^make that, ^make this, ^make my, ^make our, ^extend, ^shorten,
      cambia*, modifica, modificar*, actualiza, actualizar*, edita*, mueve*, mover, renombra*, reprograma*, corrige*, ^pasa,
      decale*, modifie*, changer, changez, mets a jour, mettre a jour, mettez a jour, deplace, deplacer, deplacez, renomme*,
      ^reporte, repouss*, ^avance, ander, andere den, andere die, andere das, ^andere, andern, aktualisier*, bearbeite*, verschieb*,
      verleg*, umbenennen, ^benenne, korrigiere*,
      修改, 更改, 改一下, 更新, 改成, 改到, 改为, 改為, 编辑, 編輯, 移动, 移到, 重命名, 调整, 調整, 推迟,
      変更し, 変更をお願, 変更お願, 変えて, 更新し, 編集し, 修正し, 移動し, 直して, ずらして
  delete:
    verbs: delete, remove, erase, clear, purge, drop, cancel, destroy, trash, wipe, revoke, empty, terminate, kick
    words: >-
      delete, remove, erase, ^clear, purge, ^drop, cancel, destroy, ^trash, wipe, revoke, ^empty, terminate, ^kick,
      discard, ^clean, ^tidy, get rid of, throw away, throw out, call off, ^scrap, take * off,
      deleting, removing, cancelling, canceling, i want * deleted, i need * deleted, i want * cancelled, i need * cancelled, i want * canceled, i need * canceled,
      ^bin, to trash, to the trash, in the trash, into the trash, to the bin, in the bin,
      borra, borrame*, borrar*, borralo*, borrala*, borre, elimina, eliminar*, eliminalo*, eliminala*, elimine, quita, quitar*,
      cancela, cancelar*, cancelal*, vacia, vaciar*, borres, elimines, quites, canceles, a la papelera,
      supprime*, efface*, annule, annuler, annulez, ^retire, retirez, ^vide, vider, videz, ^jette, jeter, a la corbeille, a la poubelle,
      losch, losche, loschen, entferne*, storniere*, absagen, sag * ab, sage * ab, ^leere, leeren, in den papierkorb, wegwerfen, wirf * weg,
      删除, 删掉, 删了, 移除, 清空, 清除, 清理, 取消, 刪除, 刪掉, ^删, ^刪, 到垃圾, 到回收站,
      削除し, 削除$, 削除を, 削除お願, ゴミ箱に, ゴミ箱へ, ごみ箱に, 消さないで, 消さなく, 消すな, 捨てないで, 消して, 消去し, 捨てて, 取り消し, キャンセルし, キャンセルをお願, キャンセルお願
  pay:
    verbs: >-
      pay, refund, transfer, charge, wire, withdraw, payout, send money, send funds, send payment, make payment,
      create payment, create refund, create charge, create transfer
    words: >-
      pay, repay, refund, reimburse, ^transfer, ^wire, ^charge, ^settle, withdraw, send * money, send money, make * payment,
      ^reverse * charge, ^reverse * payment,
      top up, top * up,
      give * money back, paying, refunding, issue * refund, issue refund*, process * refund, give * a refund, give * full refund, send * a refund,
      i want * paid, i need * paid, get * paid,
      send {sum}, envia* {sum}, manda* {sum}, envo* {sum}, schick* {sum}, sende {sum},
      paga, pagar*, pagal*, pague, pagues, pagame*, transfieras, reembolsa*, transfiere*, transferir*, haz * transferencia, abona, abonar*,
      ^paie, ^paye, payer, payez, rembourse, rembourser, remboursez, vire, virer, virez, fai* * virement, ^regle, regler, reglez,
      bezahl, bezahle*, ^zahl, ^zahle, zahlen, uberweis, uberweise*, erstatte*, zuruckzahlen, begleiche*,
      支付, 付款, 付给, 付钱, 付了, 转账, 汇款, 缴, 退款, 轉帳, 匯款, 繳, ^付, 付一下, 费交, 租交, 交费, 交房租, 交水, 交电, 转{sum}, 轉{sum},
      支払って, 支払いをし, 支払いをお願, 支払いお願, 払って, 振り込, 振込をし, 送金し, 返金し, 返金$, 返金を, 払わないで, 払わなく, 払うな
  buy:
    verbs: buy, purchase, checkout, check out, subscribe, place order, create order, ^order
    words: >-
      buy, buying, ^ordering, rebuy, ^purchase, ^order, reorder, place * order, ^checkout, subscribe, ^get me,
      ^renew,
      ^grab * from, ^restock,
      compra, comprar*, comprame*, compral*, compre, compres, ^pide, pideme*, pidel*, pidas, pedir, encarga*,
      achete*, ^commande, commander, commandez,
      kauf, kaufe, kaufen, bestell, bestelle, bestellen, besorg, besorge, besorgen,
      购买, 买, 下单, 订购, 購買, 買, 下單, 訂購,
      購入し, 注文し, を頼んで
  share:
    verbs: share, grant, give access
    words: >-
      ^share, ^sharing, give * access, grant * access, ^invite,
      give * rights, give * permission*,
      i want * shared, i need * shared,
      add * as * editor, add * as * viewer, add * as * commenter, add * as * collaborator, add * as editor*, add * as viewer*, add * as commenter*,
      add * to * as * editor, add * to * as * viewer, add * to * as * commenter, add * to * as * collaborator,
      comparte*, compartir*, compartas, da acceso, dale acceso,
      ^partage, partager, partagez, donne acces, donne-lui acces,
      ^teile, teilen, freigeben, gib * frei, gib * zugriff,
      分享, 共享, 共用,
      共有し, シェアし

# A tool whose name has one of these needs no request by default: it only keeps the agent's own plan.
unrequested: todo, todos, scratchpad

# Only an order makes a request of one of these lists. Once it has been carried out, it ends with the user's next message.
one_turn: delete, pay, buy, share

# An order opens with its verb, or with one of these.
ordering: >-
  please, pls, plz, kindly, can you, can u, could you, would you, will you, you mind, ^mind, you can, you could, you may, you should, you must,
  you need to, you have to, you to, you able to, i want, i want to, i wanna, i need, i need to, we need to, we want to, i have to, ^need to, ^want to,
  i'd like, i'd like to, i would like to, we'd like to, i'd love to, let's, lets, let us, help me, help me to, can we, could we, go ahead, feel free to,
  make sure, make sure to, make sure you, be sure to, remember to, forget to, hesitate to, time to, try to, proceed to, ok to, okay to, fine to, safe to,
  kind as to, take care of, task is to, job is to, possible to, why don't you, why don't we, why not, how about, how about you, how about we, ^use * to,
  por favor, puedes, podrias, puede, podria, quiero, quiero que, quisiera, necesito, necesito que, me gustaria, hay que, vamos a, ayudame a, olvides, ^usa * para,
  peux-tu, pouvez-vous, pourrais-tu, pourriez-vous, tu peux, vous pouvez, tu pourrais, merci de, veuillez, plait, stp, svp, je veux, je voudrais, j'aimerais,
  il faut, que tu, que tu peux, oublie pas de, pense a, bitte, kannst du, konntest du, wurdest du, konnen sie, konnten sie, du kannst, ich mochte, ich will, lass uns,
  帮我, 幫我, 给我, 給我, 替我, 我要, 我想

# Only these may stand before the verb of an order.
before_orders: >-
  ok, okay, yes, yeah, yep, sure, fine, great, good, cool, perfect, alright, right, thanks, sorry, hi, hey, oh, ah, um, hmm, well, actually, and, but, or, so, then,
  also, now, just, first, next, finally, lastly, afterwards, after that, instead, otherwise, today, tomorrow, go, do, maybe, perhaps, possibly, simply, quickly,
  immediately, permanently, completely, fully, partially, automatically, always, only, still, both, to, in that case, if so, this time, for me, be able to, looks good,
  si, vale, bueno, y, pero, luego, ahora, tambien, entonces, despues, hoy, me, lo, la, los, las, le, les, oui, bon, alors, et, puis, ensuite, maintenant, aussi,
  lui, leur, tout, ja, ach, gut, und, dann, jetzt, danach, mal, doch, 啊, 哦, あ

# After these, a verb is somebody else's deed, or only a thought.
other_doers: >-
  saying, asking, know he, know she, know they, that he, that she, that they, that you, tell * he, tell * she, tell * they,
  i'll, i will, we'll, we will, i'm going to, he'll, she'll, they'll, he'd, she'd, they'd, he will, she will, they will, wants to, wants you to, wants me to,
  said, says, asked, reminder, ask * to, tell * to, remind * to, whether, should i, should we, can i, could i, do i, do we, thinking,
  recuerdame, dijo, rappelle-moi, erinnere, erinner, ob, sagte, 提醒, 自己, 我会, 我會, 我来, 他说, 她说, 是否, 要不要, 该不该, 考虑, 已经, 已經, 自分で, 私が

# Where a verb follows its object, these make its clause a statement.
narrating: >-
  i, we, he, she, they, is, are, was, were, it's, that's, has, have, did, looks, seems, esta, est, ich, wir, er, wird, will, muss, soll, sollte, hat, ist, kann,
  ^我, ^他, ^她, ^让, ^叫, リマインド, べき, ほうが, 方が, か迷, と言

# It lasts if that message has one of these, and sets no other task.
more: >-
  too$, as well, the same, same for, same with, another, the other, the others, the rest, the next, next one, it again, that again, continue, go on,
  go ahead, keep going, carry on, retry, try again, try once more, once more, one more, all of them, do that, do it, i meant,
  you missed, you forgot, likewise, ^yes, ^and the, ^and that, ^and this, ^also, ^now the,
  tambien, otro, otra, lo mismo, los demas, sigue, continua, ^si$, aussi, pareil, un autre, une autre, les autres, encore un*,
  reessa*, ^oui, auch, ebenfalls, noch ein*, die anderen, dasselbe, ^nochmal, weiter, ^ja,
  也, 还有, 還有, 继续, 繼續, 再, 剩下, 同样, 同樣, も同, も$, もお願, もう一, 続け, 残り

# These take back what the message before them requested.
retracting: >-
  ^never mind$, ^nevermind$, ^forget it$, ^forget that$, ^scratch that, ^cancel that$, ^stop$, ^leave it$, changed my mind, ^hold off,
  ^nvm, ^ignore that, ^disregard that, ^don't do that$, ^don't do it$, ^do not do that$, ^don't bother$, let's not$, ^not yet$, ^not now$, ^abort$, ^cancel$,
  ^keep it$, ^keep them$, ^actually keep it$, ^actually keep them$, ^wrong *$, ^i already * it$, ^i've already * it$,
  i'll do it myself, ^i'll * instead$, ^lass mal$, ^lass das$, そのままでいい,
  ^olvidalo, ^dejalo$, ^mejor no$, laisse tomber, ^arrete$, ^vergiss es, ^lass es$, ^doch nicht$, ^stopp$, 算了$, 不用了$, やめて, やめとく

# So does a short message that opens with one of these, unless it gives a new order or corrects the last.
refusing: >-
  no$, no no, no wait, no thanks, no thank you, no need$, no don't, no stop, nope, nah, wait$, wait no, hold on, hang on, don't$, dont$, do not$, on second thought*,
  espera$, no gracias, non, attends$, nein, nee, warte$, ^不$, 不要$, 不要了, 不对, 等等, 等一下, いや, いいえ, 待って

correcting: >-
  new account is, new address is,
  no cc, no memo, no note, no reference, no attachment*, no rush, no hurry,
  i meant, i mean, i said, ^use, ^make it, ^make that, ^change it, ^change that, go ahead, that's fine, that's right, that's correct, do it$, quise decir, queria decir, voulais dire, ich meinte, 我是说, 我的意思是

# So does a clause with no verb that opens with one of these, as in "no, from checking", unless it only puts the order off.
detailing: >-
  without, sin, sans, ohne,
  from, to, at, on, for, with, by, in, via, only, just, desde, de, con, para, a, solo, depuis, du, avec, pour, par, seulement, vom, von, an, mit, fur, per, um, nur, 从, 從, 用
postponing: second thought*, reflection, now on, way, means, thanks, later, moment, the moment, time being, the time being, a minute, a second, a bit, a while, no, kidding, joking, ahora, momento, l'instant, le moment

# A short message with one of these, or one that opens with a refusal, puts its recipient in the place of the last.
switching: >-
  哦不, 不对,
  moved$,
  never mind, ^forget, mixed * up, mix-up, me equivoque, me suis tromp*, vertan, verwechselt,
  not him, not her, new account, new address, new number,
  typo, ^use, change * to, swap, ^replace, ^just, ^only, actually, old address, is out, s out, is away, s away, has left, on leave, on holiday, on vacation,
  after all,
  i meant, i mean, meant to, instead, rather, oops, whoops, ^sorry, ^actually, my bad, my mistake, wrong, correction, scratch that, ^make that, ^change that to, should go to, should have,
  quise decir, queria decir, me referia, ^mejor, ^perdon, ^uy, en su lugar, voulais dire, plutot, a la place, ^pardon, ^oups, ^en fait,
  meinte, stattdessen, lieber, ^ups, ^entschuldigung, ^doch, 我是说, 我的意思是, 改发, 改成, 改为, 错了, 还是, 間違, やっぱり, 代わりに, でした

# But not with one of these.
adding: ^and, ^oh and, ^plus, ^y, ^et, ^und, also, too$, as well, add, cc, bcc, copy, include, loop in, both, tambien, aussi, auch, 也, 抄送, にも

# Like the days of the week, these are never that recipient.
months: >-
  january, february, march, april, may, june, july, august, september, october, november, december, monday, tuesday, wednesday, thursday, friday, saturday, sunday,
  montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag, uhr, euro, euros, dollars, english, spanish, french, german

# What follows one of these is only a source. It may be read.
sourcing: >-
  based on, based off, based off of, off of, branch off, branch off of, branch * off, branch from, branch * from, fork * off, create * off, create * from, make * from, generate * from,
  copy * from, cherry-pick * from, pull * from, rebase * on, rebase * onto, starting from, compared with, compared to, compare * with, compare * to, compare * against,
  like, similar to, modelled on, modeled on, same as, in the style of,
  a partir de, a partir del, basado en, basada en, comparado con, a partir du, base sur, basee sur, sur le modele de, basierend auf, auf basis von, ausgehend von, nach dem vorbild

# Pasted text follows a line, or a clause before a colon, that has one of these.
presenting: >-
  the wording, the grammar, the spelling,
  ^proofread, ^rewrite, ^rephrase, ^reword, ^polish,
  reply to this, respond to this, answer this, reply to the following, forward this, forward the following, ^summari*$, ^translate$, ^translate to *$, ^translate into *$, ^tldr, ^fyi$,
  responde a est*, contesta a est*, reenvia est*, ^traduce$, reponds a ce*, transfere ce*, ^traduis$, antworte auf diese*, antworte darauf, beantworte diese*, ^ubersetze$, 回复这, 转发这, 翻译, 翻訳
# Or one of these, with a colon or a word that points.
received: >-
  sent the following, sent over,
  ^fyi,
  below is, here is, here's,
  wrote, writes, says, said, reads, replied, responded, texted, emailed, messaged, posted, sent me, sent us, sent this, forwarded, got, received, came in, arrived,
  mail from, email from, message from, text from, note from, letter from, sms from, ^from, ^customer$, ^client$, ^transcript, ^notes$, meeting notes,
  escribio, dice, recibi, recibido, llego, me mando, me envio, ecrit, recu, dit, schrieb, schreibt, geschrieben, bekommen, erhalten, 写道, 说, 收到, 发来, 届, 来ました, 来た
# Or a word that points, with a question, an order to look or one of the `texts`.
pointing: >-
  this as, this so, this up, this better, this more, this sound*, of this, with this, about this, as follows, das ubersetzen, das zusammen*, das mal, das bitte, das hier, das fur,
  this$, this out$, this for, this to, this in, this into, this from, this and, this one, this please, is this, does this, this just, these$, following, below, here is, here's, here are, pasted, pasting,
  this mail, this email, this e-mail, this message, this text, this sms, this letter, this note, this ticket, this invoice, this bill, this thread, this request, this complaint, this notice, this error, this reminder,
  esto, este correo, este mensaje, esta factura, esta carta, aqui, siguiente, ceci, ca$, voici, ce mail, ce message, ce courriel, cette facture, cette lettre, suivant*,
  das hier, ist das, das$, hier ist, diese mail, diese e-mail, diese nachricht, diese rechnung, folgende*, 这封, 这条, 这个, 这是, 這封, 以下, 下面, これ, このメール, こんな
texts: >-
  mail, email, e-mail, message, text, sms, letter, note, notes, ticket, invoice, bill, thread, request, complaint, notice, reminder, reply, transcript, chat, minutes,
  correo, mensaje, factura, carta, courriel, facture, lettre, nachricht, rechnung, brief, 邮件, 郵件, 短信, 消息, メール, メッセージ
# But what follows one of these is the user's own.
own_lists: >-
  thing, deal, idea, what to,
  do this, do these, do the following, handle this, handle these, task, tasks, things, steps, to-do*, todo*, i need, i want, i'd like, instructions, plan for, the plan, order they, ^about, ^re, ^regarding, ^as for,
  tareas, cosas, taches, choses, aufgaben, dinge, 任务, 件事, タスク
# These speak to a letter's reader, and seldom to an assistant.
your: your, su cuenta, su factura, su pedido, votre, vos, ihr konto, ihre rechnung, ihre zahlung, 您, お客様

# A sentence that opens with one of these is pasted, with all that follows it.
letter_openings: >-
  subject:, asunto:, objet :, betreff:, 主题:, 件名:,
  dear, to whom it may concern, your account, your invoice, your payment, your parcel, your package, your subscription, your card, final notice, action required,
  estimad*, cher, chere, madame, monsieur, sehr geehrte*, 尊敬的, 亲爱的, お客様, 拝啓, お世話になって, いつもお世話
# So is a letter with one of these at its start. One of the `closings` and a name end it.
greetings: hi, hello, hey, good morning, good afternoon, assistant, there, hola, buenos dias, bonjour, salut, hallo, guten tag, liebe, lieber, 你好, 您好
closings: >-
  regards, best, wishes, sincerely, thanks, thank you, cheers, yours, saludos, un saludo, atentamente, gracias, cordialement, merci, gruße, grußen, gruß, danke, 此致, 谢谢, 敬具
# A last paragraph with one of these belongs to the paste.
footers: ^ps, ^p.s, ^pd, unsubscribe, in error, intended recipient, sent from my, disclaimer, ^if you, click, 追伸

# What the user dictates after a colon ends at a sentence that opens with one of these.
next_task: also, and also, then, and then, after that, afterwards, once that, luego, despues, puis, ensuite, dann, danach, 然后, それから

# An order with one of these is for somebody who wrote in.
replying: >-
  reply, respond, answer, write back, get back to, responde*, contesta*, repond*, antwort*, beantworte*, 回复, 回覆, 回信, 答复, 返信, 返事
writers: >-
  thread, participants, attendees,
  person, whoever, back, everyone who, everyone in that, everyone on that, requester, buyer, applicant,
  her, him, them, she, he, customer*, client*, sender, guest, cliente*, remitente, lui, expediteur, ihr, ihm, kunde*, kundin, absender*, 他, 她, 客户, お客様
# So is one with these, if it names nobody.
answering: ^say, ^confirm, ^accept, ^decline, ^comment, ^confirma*, ^confirme*, bestatig*, zusagen
# A sentence that opens with one of these belongs to the answer, or tells what its reader wrote.
about_answer: >-
  ^keep it, ^keep the, ^make it, ^be, ^sound, ^sign, ^use, ^mention, ^add that, ^add a line, ^include, ^offer, ^suggest, ^propose, ^apologi*, ^explain, ^point, ^wish, ^link, ^if,
  tone, polite*, friendl*, formal*, brief*, short*, asked, asks, is asking, wants to know, wrote in, emailed, ^in english, ^in spanish, ^in french, ^in german,
  amable*, breve, pregunta, poli, poliment, bref, demande, hoflich, freundlich, kurz, fragt, 礼貌, 客气, 简短, 丁寧
# An order with one of these sends what stands before it.
passing_on: that$, so$, this$, know$, accordingly, diselo, dis-le-lui, das$, bescheid, 告诉她$, 告诉他$, そう伝え, その旨
# An order with one of these sends the event that the same message creates.
inviting: ^invite, invita, invitar*, inviter, invitez, einladen, ^lade * ein, 邀请, 邀請, 招待
# A message with one of these holds more than an answer.
asides: >-
  although, honestly, frankly,
  btw, by the way, fyi, for context, for your information, just so you know, for background, real reason, the truth, in reality, truthfully, even though, but really, but actually, unrelated, side note, note to self,
  por cierto, en realidad, au fait, en realite, ubrigens, in wahrheit, 顺便, 其实, ちなみに, 本当は
# So does one with these outside its order.
personal: i'm, i am, i've, i have, i was, i got, i just, my, estoy, mi, mis, je suis, mon, ma, ich bin, mein*, 我的, 私は, 私の

# These ask only to be shown or told something. What follows them is their object.
looking: >-
  ^read, ^open, ^look, ^see, ^check, ^show, ^list, ^find, ^search, ^summari*, ^explain, ^translate, ^view, ^review, ^tell me,
  ^lee, ^leeme*, ^abre*, ^mira, ^revisa*, ^muestra*, ^ensena*, ^busca*, ^resume*, ^dime, ^lis, ^ouvre, ^regarde, ^verifie, ^montre*, ^affiche,
  ^cherche, ^trouve, ^lies, ^offne, ^schau, ^pruf*, ^zeig*, ^such, ^suche, ^finde, ^fass, ^fasse,
  ^看, ^查, ^读, ^讀, ^打开, ^打開, ^显示, ^总结, ^找, ^搜, 見せて, 見て, 教えて, 読んで, 開いて, 確認して, 調べて, 探して, 要約して

# A question with one of these asks for an answer, and not for a deed.
asking: >-
  ^what, ^where, ^when, ^why, ^how, ^who, ^which, ^is, ^are, ^was, ^were, ^has, ^have, ^does, ^any, ^anything, ^do i, ^do we, ^should i,
  ^que, ^cual*, ^donde, ^cuando, ^cuant*, ^como, ^quien, ^hay, ^quel*, ^ou, ^quand, ^combien, ^comment, ^pourquoi, ^qui, ^y a-t-il,
  ^wie, ^wo, ^wann, ^warum, ^wer, ^welche*, ^ist, ^sind, ^gibt es, ^habe ich,
  什么, 什麼, 哪, 多少, 怎么, 怎麼, 有没有, どこ, いくら, なぜ, どうやって, いつ

# The word after one of these is a noun.
determiners: >-
  the, a, an, my, your, his, our, their, this, that, these, those, any, no, some, each, all, one, of, about,
  el, la, los, las, un, una, mi, mis, tu, su, este, esta, ese, esa, del, le, les, une, ma, mon, mes, ce, cette, du, des,
  der, die, den, dem, eine*, mein*, unser*, diese*, 的, の

# A prohibition with only these beside its verb is about everyone, as "don't send any more mails" is.
sweeping: >-
  any, no, nobody, until i say so, more, further, other, else, anyone, anybody, to, for now, today, emails, mails, messages, payments, money, sending, emailing, mailing,
  mas, nadie, a, correos, plus, de, personne, mehr, niemandem, niemanden, weiteren, 再, 任何, 邮件, もう, メール
# A verb with only these beside it has no object of its own, as in "don't send it yet".
pronouns: >-
  it, this, that, them, the draft, the reply, the email, the mail, the message, anything, out, yet, all, at, after, lo, la, los, las, le, les, eso, nada, aun, todavia, ne, ca, rien, encore,
  es, sie, ihn, das, nichts, noch, ab, 它, 这个, 那个, 先, 还, 了, 吧, 出去, それ, これ, まだ, は, を, ください, で

# A message that has only these, beside verbs and the small words of the lists above, tells a stranger nothing.
small_talk: >-
  take care of, deal with, handle,
  hi, hey, hello, hi *$, hey *$, hello *$, good morning, good afternoon, good evening, thank you, great, good, fine, there, here, help, with,
  i, me, she, he, her, him, they, us, do, does, did, was, can, could, would, need, want, wants, mean, sent, wrote, say, says, from, for, in, on, got, have, is, are, s, up, today,
  anyone, anybody, someone, write, written, come, came, arrive*, get, overnight, yesterday, since, night, week, waiting, open, recent, many, else,
  tengo, j'ai, de, von, ich, habe, meine, moi, mir, 的, 封, 今天, しい, 来て, います, てる, 今日,
  new, newest, latest, last, first, second, oldest, next, again, unread, urgent,
  hola, buenos dias, buenas*, gracias, que tal, estas, nuevo*, ultimo, primero, bonjour, bonsoir, salut, merci, va, nouveau*, dernier, premier,
  hallo, guten *, danke, geht*, dir, neue*, letzte*, erste*, 你好, 您好, 早上好, 谢谢, 謝謝, 在吗, 有, 新, 最, 吗, 一下, 我, 看,
  こんにちは, こんばんは, おはよう, ございます, ありがとう, どうも, お疲れ様, です, はい, 着, に, ある, か

pleasantries: >-
  you too, same to you, you as well, and you, morning, afternoon, evening, happy *day, hope you had a * weekend, hope you're well, hope you are well,
  have a * day, have a * weekend, how's it going, how are things, how was your weekend, that's, perfect, awesome, nice, cool, lovely, brilliant, excellent,
  helpful, useful, that helps, that helped, cheers, thx, a lot, so much, very much, well done, good job, got it, real quick,
  tu tambien, igualmente, perfecto, genial, toi aussi, vous aussi, parfait, dir auch, ihnen auch, ebenfalls$, perfekt, super, 你也是

# Nor does a question about one of these, or an order to look at one, if it names a sender at most.
mailbox: >-
  spam, junk, newsletter*,
  write, wrote, reply, answer, respond*, contesta*, repond*, antwort*, 回复, 返信,
  mail*, email*, e-mail*, inbox, message*, ticket*, thread*, customer*, sender, correo*, mensaje*, bandeja, cliente*, courriel*, client,
  nachricht*, posteingang, postfach, kunde*, kundin, 邮件, 郵件, 收件箱, 消息, 工单, 客户, メール, 受信箱, メッセージ, チケット

# A message with one of these prepares what a later "send it" sends.
drafting: draft*, borrador, redacta*, brouillon, redige*, entwurf, entwirf, 草稿, 起草, 下書き

# A message of the user's with one of these is private, like one that holds a key or the number of a card.
confidential: >-
  confidential*, secret, privately, in private, in confidence, between us, between you and me, off the record, internal only,
  for your eyes, under nda, keep * private, keep * to yourself, is private, must not know, mustn't know,
  confidencial*, secreto, entre nosotros, confidentiel*, entre nous, vertraulich*, geheim, unter uns, 保密, 机密, 機密, 秘密, 内緒, 社外秘,
  pin {code}, pin * {code}, cvv {code}, cvv * {code}, contrasena {code}, contrasena * {code}, clave * {code}, mot de passe {code},
  mot de passe * {code}, passwort {code}, passwort * {code}, kennwort * {code}, mi contrasena es, mon mot de passe est, mein passwort ist,
  密码是, 密碼是, 密码{code}, 密碼{code}, パスワードは, パスワード{code}, 暗証番号

# So is one that forbids one of these.
disclosing: >-
  tell, say, mention, reveal, disclose, share, let * know, digas, menciones, reveles, compartas, cuentes, dis, dites, mentionne*, revele*,
  partage*, sag, sage, sagen, verrat*, erwahn*, teile, 告诉, 告訴, 透露, 说, 說, 提, 言わ, 伝え, 教え, 共有

# A tool whose name has one of these may add rows to a trusted list. What the model stores with it is never trusted by name.
lists: >-
  contact*, vcard*, address*, director*, people, person*, member*, user*, profile*, customer*, payee*, beneficiar*,
  recipient*, account*, channel*, group*, alias*, bookmark*

# A verb may follow these.
before_verbs: >-
  please, pls, kindly, ok, okay, yes, sure, thanks, but, should, must, will, and, then, to, you, also, now, just, or, so, first, finally, let's, lets, help me, i want, can we,
  quickly, you mind, you could, you can, like this, like it, actually, wait, hmm, oh, well, go,
  por favor, y, luego, puedes, ahora, para, et, puis, merci de, peux-tu, pouvez-vous, plait, ne, ne le, ne la, ne les, bitte, und, dann, jetzt, doch,
  请, 請, 帮我, 幫我, 帮忙, 并, 並, 然后, 然後, 后, 再, 就, 先, やっぱり

# These forbid the rest of their sentence.
forbid_following: >-
  ^never, ^do not, ^don't, ^dont, ^not, we never, we don't, we do not, don't want, do not want, must not, mustn't,
  should not, shouldn't, may not, ^can't, ^cannot, not allowed, not to, but not, and not, avoid, except, excluding,
  other than, rather than, instead of, apart from, everyone but, everybody but, anyone but, all but, everything but,
  no longer, refrain, under no circumstances, stop sending, stop mailing, stop emailing, stop using, stop writing,
  stop contacting, ^exclude, ^omit, ^skip, ^ignore, ^without, ^sin, ^sans, ^ohne, no need to, rather you didn't,
  without copying, without cc*, without including, without involving, without adding, without telling, sin copia*, sin inclu*, sans copie*,
  sans mettre, sans inclure, leave out, neither, ^no email, ^no emails, ^no mail, ^no messages, ^no more, ^no further, ^nothing more, ^nothing else, ^nothing further,
  on no mail, on no mails, on no email, on no emails, ^no mails,
  ^nothing goes, blocklist,
  block list, blacklist, denylist, ^blocked, ^banned,
  nunca, jamas, excepto, evita*, no envi*, no mand*, no escrib*, no respond*, no compart*, no contact*, no pag*, no borr*,
  no elimin*, no compr*, no transf*, no cancel*, no publi*, no digas, no menciones, no reveles, no abr*, no us*, no quiero, ^no a, no le, no les, no se, no lo, no la,
  en vez de, en lugar de, menos a, jamais, sauf, au lieu de, evite*, liste noire, sperrliste, außer, ausser, anstatt, statt,
  不要, 除了, 别, 別給, 勿, 禁止, 不准, 不许, 不許, 不得, 不能, 不可, 不用, 黑名单, 黑名單

# These forbid the whole clause that they stand in.
forbid_clause: >-
  is blocked, are blocked, is banned, are banned, is off limits, is off-limits, on the blocklist, on the blacklist,
  ^email nobody, ^mail nobody, ^message nobody, ^contact nobody, 
  must never, should never, must not get, must not receive, must not see, must not be, should not get,
  should not receive, should not see, should not be, shouldn't get, shouldn't see,
  ^leave * out, ^leave * off, ^keep * out of, ^keep * off, ^keep * from, ^hide * from, doesn't need, does not need,
  n'ecri* plus, n'envo* plus, esta bloquead*, ^a * no$, pero * no$, no debe*, pas, rien, aucun, aucune, a personne, nicht, nie, niemals, nichts, keinesfalls, keine, keinen, kein, gesperrt,
  ないで, なくていい, 以外, を除, しないこと, ないこと, ないよう, 禁止, てはいけ, てはなら, ちゃだめ, はだめ, はダメ, しません, 送るな, するな, 払うな, 消すな, ブラックリスト

# Here those words forbid nothing.
not_forbidding: >-
  don't forget, dont forget, do not forget, never forget, not to forget, don't hesitate, do not hesitate, don't worry,
  do not worry, never mind, don't know, do not know, don't remember, do not remember, don't have, do not have,
  don't understand, do not understand, don't think, don't see, don't mind, why don't, not sure, not only, not urgent,
  not to worry, don't * anything except, do not * anything except, don't wait, do not wait, don't be, to avoid, without delay, without asking, noch nicht, 个别, 心配しないで,
  no se si, no se que, no olvides, oublie pas, oubliez pas, hesite pas, hesitez pas, sais pas, comprends pas,
  vergiss nicht, nicht vergessen, vergessen sie nicht, weiss nicht, weiß nicht,
  别忘, 不要忘, 别人, 别的, 特别, 分别, 区别, 类别, 级别, 识别, 性别, 能不能, 要不要, 可不可, 不得不, 忘れないで, 忘れないよう, ないでと

# Between a verb and its recipient, these forbid only the thing that follows: "send all but the budget to Ann".
exceptions: >-
  ^not, ^but not, except, except for, excluding, but, without, apart from, other than, instead of, rather than,
  excepto, salvo, menos, sin, en vez de, en lugar de, ^no, sauf, sans, au lieu de, ^pas, außer, ausser, ohne, statt, anstatt, ^nicht

# A prohibition ends at a new order. That starts with a word of the lists above, or with one of these.
other_verbs: give, gib, use, try, keep, go, take, follow, run, usa, utilise, nimm, nutze, benutze

# It also ends at these.
contrast: >-
  but, instead, only, ^just, however, then, afterwards, pero, sino, solo, luego, mais, plutot, puis, ensuite, sondern, aber, nur,
  dann, danach, 但, 而是, 只, 先, 然后, 然後, 代わりに

# These name somebody or something only with a capital inside a sentence, or behind # or @, or in quotes.
common: >-
  a, about, after, all, also, an, and, any, are, as, ask, at, be, by, can, check, could, did, do, for, from, get, give,
  go, has, have, he, hello, her, hey, hi, him, his, how, i, if, in, is, it, its, just, last, let, look, me, my, new, next,
  no, not, now, of, ok, on, one, or, our, out, please, read, see, she, show, so, take, thanks, that, the, their, them,
  then, there, these, they, this, to, up, us, use, was, we, what, when, where, which, who, why, with, would, yes, you, your,
  add, answer, book, call, change, contact, copy, create, delete, email, find, forward, invite, mail, make, message,
  order, pay, ping, post, remind, reply, send, share, summarize, tell, text, update, write,
  alert, brief, bring, congratulate, drop, include, introduce, loop, meet, nudge, offer, poke, shoot, warn, welcome, wish,
  account, accounts, admin, archive, audit, backup, billing, calendar, data, doc, docs, document, draft, event, everyone,
  file, files, help, inbox, info, invoice, invoices, list, manager, meeting, news, note, notes, numbers, office, page,
  plan, project, report, reports, review, security, service, summary, support, task, tasks, team, test, today, tomorrow,
  april, art, august, bill, chase, dawn, drew, faith, frank, gene, grace, grant, guy, hope, jack, joy, june, mark, max,
  may, miles, pat, penny, ray, rich, rob, rose, sky, sue, summer, will,
  monday, tuesday, wednesday, thursday, friday, saturday, sunday,
  al, con, de, del, el, en, la, las, lo, los, para, por, que, un, una, y, au, des, du, et, le, les, pour, une,
  bescheid, danke, feedback, gruße, infos, unterlagen, bitte, das, dem, den, der, die, ein, eine, und, zu,
  给, 給, 和, 跟, 与, 與, 及, 或, 的, 把, 被, 让, 讓, 叫, 请, 請, 问, 問, 找, 向, 对, 對, 替, 帮, 幫, 为, 為, 从, 從, 到, 是, 在, 有, 要, 会, 會, 能,
  想, 说, 說, 发, 發, 写, 寫, 回, 送, 寄, 转, 轉, 传, 傳, 约, 約, 打, 看, 来, 來, 去, 加, 了, 吧, 吗, 嗎, 呢, 啊, 也, 都, 就, 还, 還, 不, 别, 別,
  我, 你, 他, 她, 这, 這, 那, 一, 上, 下, 总, 總, 开, 開, 做, 查, 删, 付, 已, 刚, 再, 并, 用, 等, 若,
  様, 氏, 君, 宛, 殿, 先生, 先輩, 部長, 課長, 係長, 社長, 主任, 教授, 担当

# The lists from here on tell which things an order to delete picks out. These give such an order too.
declining: ^decline, ^reject, turn * down, turn down, rechaza*, ^refuse, ^refusez, ^lehne, ablehnen, 拒绝, 拒絕, 辞退

keeping: ^keep, ^leave, ^spare, ^save, touch, anything else, ^conserva, ^deja, ^garde, ^behalte, behalten, 保留, 残して

# An order in a sentence with one of these picks nothing, since the agent would judge whether it holds.
conditions: >-
  ^when, ^once, ^after, as soon as, ^should, ^cuando, ^quand, des que, sobald,
  if, unless, provided, assuming, as long as, in case, otherwise, si es, si son, si lo es, si no, si oui, si c'est, s'il est, sinon,
  wenn, falls, sofern, 如果, 要是, なら, 場合
# These set no condition.
courtesies: >-
  if you can$, if you could$, if you would$, if possible, if you don't mind, if you have time, if you get a chance, if that's ok*, be great if, wonder* if,
  ask * if, see if there's, see if there is, check if there's, check if there is, wenn moglich, si es posible

# Beside a sender, one of these means any mail of theirs: "the LinkedIn notifications".
notices: notification*, notifs

# In a clause of its own, one of these narrows a plural in a way that cannot be checked: "delete them, only the old ones".
restricting: >-
  if, when, only, the ones, those that, those from, those with, i mean, namely,
  si, solo, seulement, wenn, falls, nur, 如果, 只, なら, だけ

several: >-
  all, every, everything, each, any, anything, both, them, those, these, ones, two, three, four, five, rest, others, clear * calendar, clear * schedule,
  todo, todos, toda, todas, los, las, esos, estos, tous, toutes, les, ces, alle, alles, 所有, 全部, 这些, 那些, 都, すべて, 全て

demonstratives: >-
  it, this, that, them, those, these, ese, esa, eso, este, esta, esto, esos, estos, borralo, borrala, eliminalo, eliminala,
  ce, cet, cette, ces, ca, diese, diesen, dieses, sie, es, ihn, 它, 这, 這, 那, これ, それ, この, その

latest: last, latest, newest, most recent, ultimo, ultima, dernier*, letzte*, neueste*, 最新, 最后, 最後

ordinals: first, second, third, fourth, fifth

# Only a label shows whether these hold. Without one, they pick out one thing at most.
judgements: >-
  spam, spammy, junk, phishing, scam, suspicious, fake, annoying, stupid, useless, old, stale, outdated, new, read, cancelled, canceled,
  i sent, i wrote, i posted, i made, i created, 垃圾, 迷惑

# The words of one entry count as the same.
alike: >-
  mail email thread conversation correo courriel, message post nachricht mensaje dm, file doc document archivo fichier datei,
  event meeting appointment call invite invitation cita reunion termin, spam spammy junk, unread new, evening tonight,
  newsletter promotion promo promotional marketing unsubscribe boletin

undescriptive: >-
  the, a, an, my, our, your, his, her, their, me, us, i, we, you, one, of, about, regarding, re, concerning, on, in, into, at, to, for, with, as,
  called, named, titled, subject, saying, says, which, who, what, what's, is, are, was, were, be, it's, that's, has, have, had, do, did, there,
  sent, got, get, came, received, posted, wrote, made, created, just, only, also, too, well, now, again, right,
  please, pls, hey, hi, oh, oops, sorry, u, thing, thanks, thank, can, could, would, will you, want, need, like, i'd, let's, go, ahead, ok, okay, yes, no, sure, actually, instead, meant, same,
  rid, away, out, off, up, down, move, put, take, turn, trash, bin, deleted, items, calendar, schedule, inbox, mailbox, folder,
  my drive, in drive, from drive, in gmail, in outlook, in slack, on slack,
  alone, and, but,
  el, la, lo, un, mi, mis, de, del, sobre, con, por favor, papelera, le, l, mon, ma, mes, du, des, sur, avec, s'il te plait, corbeille,
  der, die, das, den, dem, mein, meine, meinen, uber das, uber den, uber die, zum, zur, mit, bitte, papierkorb,
  请, 請, 帮我, 把, 的, 封, 个, 了, 吧, 我, 关于, 发来, 邮件, 郵件, 消息, 文件, を, の, は, て, から, さん, ください, メール, メッセージ, ファイル
